# Debian's Python packages are visible to its own interpreter only, so that one is tried before the PATH.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME reader COMMAND ${PYTHON} -B -m unittest discover --start-directory reader --top-level-directory .
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(reader PROPERTIES ENVIRONMENT LATCRYPT_BUILD=$<TARGET_FILE_DIR:latcrypt> TIMEOUT 600)
