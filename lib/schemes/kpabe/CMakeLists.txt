latcrypt_layer(kpabe USES lattice policy)
