# Fails unless the commands C and CPP print the same results and checksum.
foreach(demo C CPP)
  execute_process(COMMAND ${${demo}} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "( after [^ ]+)? took [0-9.]+ us|time: [0-9.]+ us" "" ${demo}_lines "${printed}")
endforeach()
if(NOT CPP_lines MATCHES "\nchecksum: [0-9a-f]+" OR NOT CPP_lines STREQUAL C_lines)
  message(FATAL_ERROR "C prints\n${C_lines}\nbut C++ prints\n${CPP_lines}")
endif()
