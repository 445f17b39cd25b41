latcrypt_layer(pre USES base ring backend lattice)
