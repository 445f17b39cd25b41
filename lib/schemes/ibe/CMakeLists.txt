latcrypt_layer(ibe USES lattice)
