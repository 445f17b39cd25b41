# The shared library: every layer's objects, of which only the public API is exported.
get_property(layers GLOBAL PROPERTY LATCRYPT_LAYERS)
add_library(latcrypt_shared SHARED)
foreach(layer IN LISTS layers)
  target_sources(latcrypt_shared PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
# The archives add no code, only the libraries that each layer needs.
target_link_libraries(latcrypt_shared PRIVATE ${layers})
target_include_directories(latcrypt_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(latcrypt_shared PUBLIC cxx_std_20)
target_link_options(latcrypt_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:--as-needed)
# The major version names the binary interface: it must rise when a public struct gains a field.
set_target_properties(latcrypt_shared PROPERTIES
                      EXPORT_NAME latcrypt
                      OUTPUT_NAME latcrypt
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(latcrypt::latcrypt ALIAS latcrypt_shared)
