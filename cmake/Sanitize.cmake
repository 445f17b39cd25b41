# LATCRYPT_SANITIZE builds everything under sanitizers. scripts/sanitize and scripts/fuzz set it, and use clang.
set(LATCRYPT_SANITIZE "" CACHE STRING "address, for ASan and UBSan, or thread, for TSan")

if(LATCRYPT_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # The assertions catch an index that is past a span or a vector, but inside its allocation.
  add_compile_definitions(_GLIBCXX_ASSERTIONS LATCRYPT_ASAN)
elseif(LATCRYPT_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(LATCRYPT_SANITIZE)
  message(FATAL_ERROR "LATCRYPT_SANITIZE is address or thread, not ${LATCRYPT_SANITIZE}")
endif()

if(LATCRYPT_SANITIZE)
  add_compile_definitions(LATCRYPT_SANITIZED)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

# Only the layers that parse report coverage to the fuzzer. In the arithmetic it would cost most of the time, and guide
# nothing.
function(latcrypt_trace_parsers)
  foreach(layer file table policy rows svm core keypolicy bgg_files compact_files archive api authority pubsub)
    target_compile_options(latcrypt_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endfunction()
if(LATCRYPT_SANITIZE STREQUAL "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  cmake_language(DEFER CALL latcrypt_trace_parsers)
endif()
