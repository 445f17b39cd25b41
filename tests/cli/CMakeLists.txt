find_program(BATS bats REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS *.bats)
if(LATCRYPT_SANITIZE)
  # No one installs such a build.
  list(FILTER suites EXCLUDE REGEX "/install\\.bats$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME cli_${name} COMMAND ${BATS} --print-output-on-failure ${suite})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT LATCRYPT_BUILD=$<TARGET_FILE_DIR:latcrypt> TIMEOUT 600)
endforeach()
