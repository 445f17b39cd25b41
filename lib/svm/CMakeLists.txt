find_package(fmt REQUIRED)
find_path(LIBSVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
find_library(LIBSVM_LIBRARY svm REQUIRED)
add_library(libsvm UNKNOWN IMPORTED GLOBAL)
set_target_properties(libsvm PROPERTIES IMPORTED_LOCATION ${LIBSVM_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${LIBSVM_INCLUDE_DIR})

latcrypt_layer(svm USES base ring table rows LIBRARIES libsvm fmt::fmt)
