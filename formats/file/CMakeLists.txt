latcrypt_layer(file USES base LIBRARIES OpenSSL::Crypto PkgConfig::zstd nlohmann_json::nlohmann_json)
