latcrypt_layer(ring USES base LIBRARIES PkgConfig::gmp)
