# Fails unless LIBRARY exports exactly the functions of the header, leaves <iostream> out, and needs
# only the C and C++ runtimes and zlib.
cmake_minimum_required(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/functions.cmake")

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

execute_process(COMMAND "${READELF}" --dynamic "${LIBRARY}" OUTPUT_VARIABLE needed COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\\(NEEDED\\)[^\n]+" needed "${needed}")
if(NOT needed MATCHES "libc\\.so")
  message(FATAL_ERROR "${READELF} did not list the libraries that are needed")
endif()
# GCC's sanitizers are libraries too.
list(FILTER needed EXCLUDE REGEX "\\[(lib(c|m|dl|pthread|gcc_s|stdc\\+\\+|z|asan|tsan|ubsan)|ld-linux-[^.]+)\\.so")
if(needed)
  message(FATAL_ERROR "The library also needs ${needed}")
endif()
