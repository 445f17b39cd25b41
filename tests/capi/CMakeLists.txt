# latcrypt.h as other languages meet it: from C99, and from Python's ctypes.
enable_language(C)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_capi ${sources})
target_link_libraries(test_capi PRIVATE latcrypt_shared Threads::Threads)
target_compile_options(test_capi PRIVATE -Wall -Wextra -Wconversion -Wpedantic -Werror)
target_compile_definitions(test_capi PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(test_capi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME capi COMMAND test_capi)

# Such a build has a sanitizer throughout, and Python cannot load its library.
if(LATCRYPT_SANITIZE)
  return()
endif()

# The program brings its own copy of lib/capi under ASan and UBSan, which takes the place of the library's.
# LeakSanitizer sees the rest of the library too.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
get_target_property(layer_sources latcrypt_capi SOURCES)
add_library(sanitized_capi OBJECT ${layer_sources})
target_include_directories(sanitized_capi PRIVATE $<TARGET_PROPERTY:latcrypt_capi,INCLUDE_DIRECTORIES>)
target_compile_definitions(sanitized_capi PRIVATE $<TARGET_PROPERTY:latcrypt_capi,COMPILE_DEFINITIONS>)
target_compile_options(sanitized_capi PUBLIC ${sanitizers} -O0 -g1)
# GCC 12's ASan crashes at random where a position-independent program gets 32 bits of address randomisation.
target_link_options(sanitized_capi PUBLIC ${sanitizers} -no-pie)
set_target_properties(sanitized_capi PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
latcrypt_unify(sanitized_capi)
target_link_libraries(test_capi PRIVATE sanitized_capi)

add_test(NAME capi_ctypes COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py)
set_tests_properties(capi_ctypes PROPERTIES ENVIRONMENT LATCRYPT_BUILD=$<TARGET_FILE_DIR:latcrypt> TIMEOUT 600)
