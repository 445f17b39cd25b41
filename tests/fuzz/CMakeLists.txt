file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(latcrypt_fuzz_targets STATIC ${sources})
target_include_directories(latcrypt_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(latcrypt_fuzz_targets PRIVATE LATCRYPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(latcrypt_fuzz_targets PUBLIC latcrypt_archive latcrypt_authority latcrypt_pubsub PkgConfig::nats)
latcrypt_unify(latcrypt_fuzz_targets)

if(LATCRYPT_SANITIZE STREQUAL "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # libFuzzer brings main(), and takes the entry points from the library.
  add_executable(fuzzer EXCLUDE_FROM_ALL $<TARGET_OBJECTS:latcrypt_fuzz_targets>)
  target_link_libraries(fuzzer PRIVATE latcrypt_fuzz_targets -fsanitize=fuzzer)
else()
  target_compile_options(latcrypt_fuzz_targets PRIVATE -O0)
endif()
