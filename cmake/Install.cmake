# What `cmake --install` copies. No installed file names the prefix, so an installation may be moved.
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/to-install)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/latcrypt)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME latcrypt)

install(TARGETS latcrypt_installed)
install(FILES ${PROJECT_BINARY_DIR}/age-plugin-latcrypt TYPE BIN)
install(TARGETS latcrypt_shared EXPORT latcrypt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/latcrypt TYPE INCLUDE)
install(FILES lib/include/latcrypt.h TYPE INCLUDE)

# The API shows no other library, so the exported target is the whole package.
install(EXPORT latcrypt NAMESPACE latcrypt:: DESTINATION ${package_folder} FILE latcryptTargets.cmake)
file(CONFIGURE OUTPUT ${staged}/latcryptConfig.cmake @ONLY
     CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/latcryptTargets.cmake\")\n")
write_basic_package_version_file(${staged}/latcryptConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/latcryptConfig.cmake ${staged}/latcryptConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/latcrypt.pc.in ${staged}/latcrypt.pc @ONLY)
install(FILES ${staged}/latcrypt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${staged}/latcrypt.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME latcrypt.1)
install(FILES ${staged}/latcrypt.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME latcrypt)
install(FILES ${staged}/latcrypt.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _latcrypt)

# The manual keeps the checkout's layout, so that its links hold and its examples find their tables.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES formats/SPEC.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/formats)
install(DIRECTORY formats/spec DESTINATION ${CMAKE_INSTALL_DOCDIR}/formats)
install(DIRECTORY tests/data/airports tests/data/digits tests/data/weather
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/data)
