# pip builds this folder for its own interpreter, and the tests for the one that LATCRYPT_PYTHON names.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${LATCRYPT_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(latcrypt_python NOMINSIZE PROTECT_STACK NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(latcrypt_python PRIVATE latcrypt_shared)
latcrypt_unify(latcrypt_python)
# nanobind's own sources make one more unit, which is not ours to warn about or to lint.
set_target_properties(nanobind-static-ps PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static-ps PRIVATE -w)

# With links to the Python files, PYTHONPATH=build/python imports the package where it was built.
set(package ${PROJECT_BINARY_DIR}/python/latcrypt)
set_target_properties(latcrypt_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH $ORIGIN)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS latcrypt/*.py latcrypt/*.pyi latcrypt/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# A wheel holds no links, so the library goes in under the name that the extension asks for.
install(TARGETS latcrypt_python LIBRARY DESTINATION latcrypt COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:latcrypt_shared> DESTINATION latcrypt
        RENAME $<TARGET_SONAME_FILE_NAME:latcrypt_shared> COMPONENT python EXCLUDE_FROM_ALL)
