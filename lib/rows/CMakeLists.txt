find_package(fmt REQUIRED)
latcrypt_layer(rows USES base table ring LIBRARIES fmt::fmt)
