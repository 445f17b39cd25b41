# Sanitizers add branches of their own, and do not run under valgrind.
if(LATCRYPT_SANITIZE)
  return()
endif()
find_program(VALGRIND valgrind REQUIRED)

# It links the objects of which the shared library is made.
add_executable(test_secrets backend_test.cpp freed.cpp freed_test.cpp marks.cpp schemes_test.cpp)
target_link_libraries(test_secrets PRIVATE latcrypt_test_main latcrypt_pubsub)
set_target_properties(test_secrets PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
latcrypt_unify(test_secrets)

set(memcheck ${VALGRIND} --quiet --error-exitcode=1 --leak-check=no --expensive-definedness-checks=no
    --suppressions=${CMAKE_CURRENT_SOURCE_DIR}/memcheck.supp $<TARGET_FILE:test_secrets>)
add_test(NAME secrets COMMAND ${memcheck})
add_test(NAME secrets_freed COMMAND test_secrets [freed])
add_test(NAME secrets_planted COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/planted.sh ${memcheck})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME secrets_divisions COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/divisions.sh ${CMAKE_OBJDUMP} $<TARGET_FILE:test_secrets>)
endif()
