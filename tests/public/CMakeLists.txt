# The public API as other programs meet it: through the headers and the shared library alone.
latcrypt_test(api latcrypt_shared)

# A program that is built without a sanitizer cannot load a library that has one.
if(NOT LATCRYPT_SANITIZE)
  add_test(NAME compatibility COMMAND ${BATS} --print-output-on-failure ${CMAKE_CURRENT_SOURCE_DIR}/compatibility.bats)
  set_tests_properties(compatibility PROPERTIES ENVIRONMENT LATCRYPT_BUILD=$<TARGET_FILE_DIR:latcrypt_shared> TIMEOUT 600)
endif()
