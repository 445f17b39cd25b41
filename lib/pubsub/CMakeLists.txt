latcrypt_layer(pubsub USES base file table policy core keypolicy CALLS api
               LIBRARIES PkgConfig::utf8proc OpenSSL::Crypto nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# libnats is loaded on first use, so only its headers are needed here.
target_include_directories(latcrypt_pubsub SYSTEM PUBLIC ${nats_INCLUDE_DIRS})
target_compile_definitions(latcrypt_pubsub PRIVATE LATCRYPT_LIBNATS="libnats.so.${nats_ABI}")
