# CPack runs this on the files that it is about to pack. Debian compresses man pages, and its zsh looks for a
# package's completions in a folder of its own.
file(GLOB_RECURSE page ${CPACK_TEMPORARY_DIRECTORY}/latcrypt.1)
execute_process(COMMAND gzip -9 --no-name ${page} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE completion ${CPACK_TEMPORARY_DIRECTORY}/_latcrypt)
cmake_path(GET completion PARENT_PATH folder)
cmake_path(REPLACE_FILENAME folder vendor-completions OUTPUT_VARIABLE debian_folder)
file(RENAME ${folder} ${debian_folder})

# The folders were made under the packager's umask.
execute_process(COMMAND chmod -R go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
