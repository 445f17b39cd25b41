latcrypt_layer(gpv USES lattice)
