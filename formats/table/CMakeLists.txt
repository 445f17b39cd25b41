latcrypt_layer(table USES base)
