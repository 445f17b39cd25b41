latcrypt_layer(policy USES base table LIBRARIES nlohmann_json::nlohmann_json PkgConfig::gmp PkgConfig::utf8proc)
