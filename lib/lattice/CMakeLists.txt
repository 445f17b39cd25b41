latcrypt_layer(lattice USES backend)
