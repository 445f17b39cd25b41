latcrypt_layer(bench USES base ring backend lattice file table policy rows svm core api pubsub bgg_math compact_math cpabe ibe gpv pre ipfe
               LIBRARIES nlohmann_json::nlohmann_json)
