latcrypt_layer(archive USES base file table policy core keypolicy CALLS api)
