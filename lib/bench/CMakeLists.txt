latcrypt_layer(bench USES api pubsub LIBRARIES PkgConfig::nats nlohmann_json::nlohmann_json)
