find_package(fmt REQUIRED)
latcrypt_layer(archive USES base file table policy core keypolicy CALLS api LIBRARIES fmt::fmt ${CMAKE_DL_LIBS})
# libarchive is loaded on first use, so only its headers are needed here.
target_include_directories(latcrypt_archive SYSTEM PUBLIC ${libarchive_INCLUDE_DIRS})
