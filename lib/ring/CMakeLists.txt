latcrypt_layer(ring USES base LIBRARIES PkgConfig::gmp)

# Only -O3 vectorises a loop of unknown length.
target_compile_options(latcrypt_ring PRIVATE $<$<CONFIG:Release>:-O3>)
