latcrypt_layer(pubsub USES base file table policy core keypolicy CALLS api
               LIBRARIES PkgConfig::nats PkgConfig::utf8proc OpenSSL::Crypto OpenSSL::SSL nlohmann_json::nlohmann_json)
