# The include path of the tests, which see every layer.
set(LATCRYPT_ALL_LAYERS ${PROJECT_BINARY_DIR}/layers/all)

# latcrypt_layer(NAME [USES layer...] [CALLS layer...] [LIBRARIES target...] [SOURCES file...])
#
# Builds the sources, or else every .cpp file below the current folder, as the static library latcrypt_NAME. Its
# headers are included as "NAME/file.hpp", through a link that only the layers that name it under USES have on their
# path. So an include against the layering fails, also one of a layer that lies further down. A layer under CALLS is
# linked and not seen: it defines functions that are declared elsewhere, such as those of the public API.
function(latcrypt_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;CALLS;LIBRARIES;SOURCES")
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root} ${LATCRYPT_ALL_LAYERS})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${LATCRYPT_ALL_LAYERS}/${name} SYMBOLIC)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  if(NOT layer_SOURCES)
    file(GLOB_RECURSE layer_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  list(TRANSFORM layer_USES PREPEND latcrypt_)
  list(TRANSFORM layer_CALLS REPLACE ".+" "$<LINK_ONLY:latcrypt_\\0>")

  add_library(latcrypt_${name} STATIC ${layer_SOURCES})
  target_include_directories(latcrypt_${name} PUBLIC ${root} ${PROJECT_SOURCE_DIR}/lib/include)
  target_link_libraries(latcrypt_${name} PRIVATE ${layer_USES} ${layer_LIBRARIES} INTERFACE ${layer_CALLS})
  latcrypt_unify(latcrypt_${name})
  set_property(GLOBAL APPEND PROPERTY LATCRYPT_LAYERS latcrypt_${name})
endfunction()

# latcrypt_unify(TARGET)
#
# Compiles the target's files of one folder as one unit, so their private names must differ. Parsing the standard
# headers is most of what a file costs the compiler and clang-tidy: this cuts a cold build and lint to a third.
function(latcrypt_unify target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LATCRYPT_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
