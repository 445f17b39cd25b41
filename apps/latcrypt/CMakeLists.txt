find_package(CLI11 2 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(latcrypt ${sources})
target_include_directories(latcrypt PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Each shared library slows the start. The loader searches them in this order, and libcrypto, which comes with
# liblatcrypt anyway, has the most symbols to look up.
set(libraries -Wl,--push-state,--no-as-needed OpenSSL::Crypto stdc++ -Wl,--pop-state latcrypt_shared spdlog::spdlog_header_only)
target_link_libraries(latcrypt PRIVATE ${libraries} CLI11::CLI11 nlohmann_json::nlohmann_json)

# The small folders make one unit. The files of commands/ and schemes/ use the same private names, so they stay apart.
latcrypt_unify(latcrypt)
file(GLOB small CONFIGURE_DEPENDS *.cpp files/*.cpp options/*.cpp system/*.cpp terminal/*.cpp)
set_source_files_properties(${small} PROPERTIES UNITY_GROUP latcrypt)
file(GLOB alike CONFIGURE_DEPENDS commands/*.cpp schemes/*.cpp)
set_source_files_properties(${alike} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# age finds a plugin by its name. The link is relative, so it is also the one that is installed.
file(CREATE_LINK latcrypt ${PROJECT_BINARY_DIR}/age-plugin-latcrypt SYMBOLIC)

# The same objects, linked to find the library where it is installed. To install `latcrypt` itself, CMake would pad
# its search path with empty entries, which stand for whatever folder it is run in.
add_executable(latcrypt_installed $<TARGET_OBJECTS:latcrypt>)
target_link_libraries(latcrypt_installed PRIVATE ${libraries})
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(latcrypt_installed PROPERTIES
                      OUTPUT_NAME latcrypt
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/to-install
                      BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN/${to_library};${CMAKE_INSTALL_RPATH}")

foreach(kind IN ITEMS man bash zsh)
  set(file ${PROJECT_BINARY_DIR}/to-install/latcrypt.${kind})
  add_custom_command(OUTPUT ${file} COMMAND latcrypt --generate ${kind} > ${file} DEPENDS latcrypt VERBATIM)
  list(APPEND generated ${file})
endforeach()
add_custom_target(installable ALL DEPENDS latcrypt_installed ${generated})
