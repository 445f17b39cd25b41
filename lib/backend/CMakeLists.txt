latcrypt_layer(backend USES base ring LIBRARIES PkgConfig::highway)

# -O3 unrolls the short loops over registers. The baseline targets that Highway would add are left to the reference
# kernels, which serve as the last fallback.
file(GLOB vector_sources CONFIGURE_DEPENDS cpu/*.cpp)
set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS "-O3;-fno-stack-protector"
                            COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Only -O3 vectorises a loop of unknown length.
target_compile_options(latcrypt_backend PRIVATE $<$<CONFIG:Release>:-O3>)
