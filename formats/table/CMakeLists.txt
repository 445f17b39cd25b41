find_package(fmt REQUIRED)
latcrypt_layer(table USES base LIBRARIES fmt::fmt)
