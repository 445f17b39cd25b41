latcrypt_layer(pre USES lattice)
