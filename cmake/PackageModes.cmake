# Run by CPack, whose folders would otherwise take the umask of whoever packs them.
execute_process(COMMAND chmod -R go+rX,go-w "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
