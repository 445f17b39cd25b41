latcrypt_layer(cuda USES base)
