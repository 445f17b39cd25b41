# The back end's own source, compiled as C++ against the emulator's stand-ins for CUDA's headers.
file(GLOB sources CONFIGURE_DEPENDS emulator/*.cpp ${PROJECT_SOURCE_DIR}/cuda/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/kernels/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -Wno-unknown-pragmas)
add_library(latcrypt_emulated STATIC ${sources} ${kernels})
target_include_directories(latcrypt_emulated PUBLIC . emulator/include ${PROJECT_BINARY_DIR}/layers/cuda)
target_link_libraries(latcrypt_emulated PUBLIC latcrypt_backend)
latcrypt_unify(latcrypt_emulated)

# The conformance suite and the workloads, on whichever card a program is linked with.
add_library(latcrypt_card_tests OBJECT workloads_test.cpp)
target_link_libraries(latcrypt_card_tests PUBLIC latcrypt_test_main latcrypt_bgg_math latcrypt_compact_math)

function(latcrypt_card_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE latcrypt_conformance latcrypt_card_tests)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

latcrypt_card_program(test_cuda_emulated emulated_subjects.cpp emulated_test.cpp engine_test.cpp shapes_test.cpp)
# The engine is compiled here too, so that the card which it opens is the emulated one.
set(engine ${PROJECT_SOURCE_DIR}/lib/core/engine.cpp)
set_source_files_properties(${engine} PROPERTIES COMPILE_DEFINITIONS LATCRYPT_VERSION="${PROJECT_VERSION}")
target_sources(test_cuda_emulated PRIVATE ${engine})
target_include_directories(test_cuda_emulated PRIVATE ${PROJECT_BINARY_DIR}/layers/core)
target_link_libraries(test_cuda_emulated PRIVATE latcrypt_emulated)
latcrypt_unify(test_cuda_emulated)
add_test(NAME cuda_emulated COMMAND test_cuda_emulated)
add_test(NAME cuda_emulated_backwards COMMAND test_cuda_emulated ~[emulator])
set_tests_properties(cuda_emulated cuda_emulated_backwards PROPERTIES LABELS cuda-emulated)
set_tests_properties(cuda_emulated_backwards PROPERTIES ENVIRONMENT LATCRYPT_TEST_BACKWARDS=1)

# It skips itself where there is no card. scripts/gpu-check runs it where there is one.
latcrypt_card_program(test_cuda_card card_subjects.cpp)
target_link_libraries(test_cuda_card PRIVATE latcrypt_cuda)
add_test(NAME cuda_card COMMAND test_cuda_card)
set_tests_properties(cuda_card PROPERTIES SKIP_REGULAR_EXPRESSION "no card to test")
