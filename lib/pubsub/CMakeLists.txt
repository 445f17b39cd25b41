latcrypt_layer(pubsub USES api LIBRARIES PkgConfig::nats PkgConfig::utf8proc OpenSSL::Crypto OpenSSL::SSL nlohmann_json::nlohmann_json)
