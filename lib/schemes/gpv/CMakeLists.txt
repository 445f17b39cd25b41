latcrypt_layer(gpv USES base ring backend lattice)
