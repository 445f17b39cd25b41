file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_unit_compact ${sources})
target_link_libraries(test_unit_compact PRIVATE latcrypt_test_main latcrypt_base latcrypt_ring latcrypt_backend
                      latcrypt_lattice latcrypt_policy latcrypt_compact_math)
set_target_properties(test_unit_compact PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
latcrypt_unify(test_unit_compact)
add_test(NAME unit_compact COMMAND test_unit_compact)
