find_package(fmt REQUIRED)
latcrypt_layer(authority USES base ring backend lattice file table policy core keypolicy archive cpabe ibe pre api
               LIBRARIES OpenSSL::Crypto nlohmann_json::nlohmann_json fmt::fmt PkgConfig::utf8proc)
