# It sees the public headers, and no other layer's.
latcrypt_layer(capi CALLS api authority archive)
target_compile_definitions(latcrypt_capi PRIVATE LATCRYPT_VERSION="${PROJECT_VERSION}")
