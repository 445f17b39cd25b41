latcrypt_layer(file USES base LIBRARIES OpenSSL::Crypto PkgConfig::zstd PkgConfig::utf8proc nlohmann_json::nlohmann_json)
