find_package(CLI11 2 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(latcrypt ${sources})
target_include_directories(latcrypt PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(latcrypt PRIVATE latcrypt_shared CLI11::CLI11 spdlog::spdlog)
# Optimising CLI11 adds more to the build than it could save in thousands of runs.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The files of commands/ and schemes/ have one shape and use the same private names, so they stay apart.
latcrypt_unify(latcrypt)
file(GLOB alike CONFIGURE_DEPENDS commands/*.cpp schemes/*.cpp)
set_source_files_properties(${alike} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
