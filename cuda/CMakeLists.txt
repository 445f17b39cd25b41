option(LATCRYPT_CUDA "Build the CUDA back end, if there is an nvcc" ON)
if(LATCRYPT_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(NOT LATCRYPT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without the CUDA back end, which needs nvcc and LATCRYPT_CUDA=ON")
  latcrypt_layer(cuda USES base ring backend SOURCES absent/open.cpp)
  return()
endif()

# Code for sm_80 also runs on sm_86 to sm_89. Newer cards compile sm_90's PTX when they first load it.
set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "The cards to compile for")
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# CMake knows this flag only from 3.25.2 on.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)

# nvcc spends seconds on the standard headers, for each file and each architecture. So it gets all kernels as one file.
file(GLOB kernels RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS kernels/*.cu)
list(TRANSFORM kernels REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${kernels})
file(CONFIGURE OUTPUT kernels.cu CONTENT "${includes}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
latcrypt_layer(cuda USES base ring backend LIBRARIES CUDA::cudart_static SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)

# clang-tidy cannot follow nvcc's commands. It checks these files through their emulated build, in tests/cuda.
set_target_properties(latcrypt_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Local memory is slow, and would hold secrets out of the reach of wiping: ptxas warns of any spill or stack frame.
set(nvcc_options -Xptxas=-warn-spills,-warn-lmem-usage)
if(LATCRYPT_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()
target_compile_options(latcrypt_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
