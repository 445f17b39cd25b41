find_package(Catch2 2 REQUIRED)

add_library(latcrypt_test_main STATIC support/main.cpp)
target_include_directories(latcrypt_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(latcrypt_test_main PUBLIC Catch2::Catch2)
target_compile_definitions(latcrypt_test_main PUBLIC CATCH_CONFIG_FAST_COMPILE
                           LATCRYPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising Catch2's macros takes far longer than running them.
target_compile_options(latcrypt_test_main PUBLIC -O0)

# latcrypt_test(FOLDER target...) builds the .cpp files of FOLDER as one program, which is one CTest test.
function(latcrypt_test folder)
  string(REPLACE "/" "_" name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE latcrypt_test_main ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  latcrypt_unify(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(cli)
add_subdirectory(reader)
latcrypt_test(unit/base latcrypt_base)
latcrypt_test(unit/policy latcrypt_policy)
latcrypt_test(unit/file latcrypt_file PkgConfig::zstd)
latcrypt_test(unit/api latcrypt_api)
latcrypt_test(malformed latcrypt_api)
latcrypt_test(frozen latcrypt_shared)
latcrypt_test(statistical latcrypt_lattice)
latcrypt_test(unit/ring latcrypt_backend PkgConfig::gmp)

# The conformance suite is compiled once. Each program that links it names its own back ends and rings.
add_library(latcrypt_conformance OBJECT conformance/suite/same_bits_test.cpp)
target_link_libraries(latcrypt_conformance PUBLIC latcrypt_test_main latcrypt_backend)
latcrypt_test(conformance/cpu latcrypt_conformance)
latcrypt_test(unit/pubsub latcrypt_pubsub PkgConfig::nats)
latcrypt_test(unit/kpabe latcrypt_kpabe)
latcrypt_test(unit/pre latcrypt_api PkgConfig::gmp)
latcrypt_test(unit/ipfe latcrypt_api libsvm)
latcrypt_test(unit/trapdoor_schemes latcrypt_api)
add_subdirectory(cuda)
add_subdirectory(secrets)
