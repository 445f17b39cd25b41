latcrypt_layer(keypolicy USES base file table policy core CALLS api archive)
