latcrypt_layer(ibe USES base ring backend lattice)
