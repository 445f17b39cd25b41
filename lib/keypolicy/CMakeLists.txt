latcrypt_layer(keypolicy USES base file policy core CALLS api)
