# Runs the tests of the parsers and of the container a second time, under ASan and UBSan. Only those layers are
# compiled again: the tests' own objects and the other layers are reused. scripts/sanitize covers everything.
if(LATCRYPT_SANITIZE)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

foreach(layer IN ITEMS base file table policy rows)
  set(original latcrypt_${layer})
  get_target_property(sources ${original} SOURCES)
  add_library(sanitized_${layer} OBJECT ${sources})
  target_include_directories(sanitized_${layer} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
  target_compile_definitions(sanitized_${layer} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>
                             _GLIBCXX_ASSERTIONS)
  target_compile_options(sanitized_${layer} PRIVATE ${sanitizers} -O0 -g1)
  # clang-tidy has seen these files already.
  set_target_properties(sanitized_${layer} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  latcrypt_unify(sanitized_${layer})
  list(APPEND objects $<TARGET_OBJECTS:sanitized_${layer}>)
  list(APPEND originals ${original})
endforeach()

# sanitized_test(NAME [CATCH_ARGUMENT...]) does that for the program test_NAME.
function(sanitized_test name)
  # Of several copies of an inline function the linker keeps the first, so the sanitized objects lead.
  add_executable(sanitized_${name} ${objects} $<TARGET_OBJECTS:test_${name}>)
  get_target_property(libraries test_${name} LINK_LIBRARIES)
  # The original layers add no code, only the libraries that they need.
  target_link_libraries(sanitized_${name} PRIVATE ${libraries} ${originals})
  # GCC 12's ASan crashes at random where a position-independent program gets 32 bits of address randomisation.
  target_link_options(sanitized_${name} PRIVATE ${sanitizers} -no-pie)
  set_target_properties(sanitized_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME sanitized_${name} COMMAND sanitized_${name} --warn NoTests ${ARGN})
endfunction()

sanitized_test(unit_file)
# ASan pads every stack frame.
sanitized_test(unit_policy "~*on a small stack")
sanitized_test(unit_rows)
sanitized_test(fuzz_replay)
# These take longest, so they start first.
set_tests_properties(sanitized_unit_policy sanitized_unit_file PROPERTIES COST 100)
