latcrypt_layer(ipfe USES lattice)
