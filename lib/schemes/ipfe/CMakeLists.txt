latcrypt_layer(ipfe USES base ring backend lattice)
