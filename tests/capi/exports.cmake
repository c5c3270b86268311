# Fails unless LIBRARY exports exactly the functions of the header, and leaves <iostream> out.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/ApiTable.cmake")

tensor_table_entries(expected)
list(APPEND expected get_api)
list(TRANSFORM expected PREPEND tsr_)
list(SORT expected)

execute_process(COMMAND "${NM}" --dynamic --defined-only --format=just-symbols "${LIBRARY}"
                OUTPUT_VARIABLE exported COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${exported}")
list(SORT exported)

if(NOT exported STREQUAL expected)
  message(FATAL_ERROR "Exported:\n${exported}\nExpected:\n${expected}")
endif()

execute_process(COMMAND "${NM}" --dynamic --undefined-only "${LIBRARY}"
                OUTPUT_VARIABLE imported COMMAND_ERROR_IS_FATAL ANY)
if(imported MATCHES "ios_base4Init")
  message(FATAL_ERROR "A source includes <iostream>, so loading sets up the standard streams")
endif()
