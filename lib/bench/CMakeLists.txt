latcrypt_layer(bench USES api LIBRARIES nlohmann_json::nlohmann_json)
