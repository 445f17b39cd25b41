latcrypt_layer(cpabe USES lattice policy)
