find_package(fmt REQUIRED)
latcrypt_layer(policy USES base table LIBRARIES nlohmann_json::nlohmann_json PkgConfig::gmp fmt::fmt)
