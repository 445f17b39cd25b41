latcrypt_layer(bench USES api)
