file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(latcrypt_fuzz_targets STATIC ${sources})
target_include_directories(latcrypt_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(latcrypt_fuzz_targets PRIVATE LATCRYPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(latcrypt_fuzz_targets PUBLIC latcrypt_archive latcrypt_authority latcrypt_pubsub PkgConfig::nats)
latcrypt_unify(latcrypt_fuzz_targets)

# The age plugin's parsers are a part of the program, and not of the library.
set(age address.cpp client.cpp encodings.cpp facts.cpp wrapping.cpp)
list(TRANSFORM age PREPEND ${PROJECT_SOURCE_DIR}/apps/latcrypt/age/)
target_sources(latcrypt_fuzz_targets PRIVATE ${age})
target_include_directories(latcrypt_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/apps/latcrypt)
set_source_files_properties(${age} PROPERTIES UNITY_GROUP targets)

if(LATCRYPT_SANITIZE STREQUAL "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(latcrypt_fuzz_targets PRIVATE -fsanitize=fuzzer-no-link)
  # libFuzzer brings main(), and takes the entry points from the library.
  add_executable(fuzzer EXCLUDE_FROM_ALL $<TARGET_OBJECTS:latcrypt_fuzz_targets>)
  target_link_libraries(fuzzer PRIVATE latcrypt_fuzz_targets -fsanitize=fuzzer)
else()
  target_compile_options(latcrypt_fuzz_targets PRIVATE -O0)
endif()
