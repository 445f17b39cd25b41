find_package(fmt REQUIRED)
latcrypt_layer(authority USES base file table policy core keypolicy CALLS api
               LIBRARIES OpenSSL::Crypto nlohmann_json::nlohmann_json fmt::fmt PkgConfig::utf8proc)
