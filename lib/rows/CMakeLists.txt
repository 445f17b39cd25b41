latcrypt_layer(rows USES policy table ring)
