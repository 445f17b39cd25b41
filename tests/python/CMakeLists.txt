if(NOT LATCRYPT_PYTHON)
  message(STATUS "Leaving out the tests of the Python package, which need LATCRYPT_PYTHON")
  return()
endif()

add_test(NAME python COMMAND ${LATCRYPT_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "LATCRYPT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
