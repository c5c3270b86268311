# Fails if one of OBJECTS, other than src/platform's, calls a C function that is not pure computation
# or malloc. Standard headers bring in some of the system's, so a source can do that without an include.
cmake_minimum_required(VERSION 3.22)

set(allowed
    "malloc|free|mem(chr|cmp|cpy|move|set)|bcmp|str(n?len|n?cmp|r?chr)|fe(holdexcept|setround|setenv)"
    # Only exact maths, since C libraries round the rest differently. kernels/scalar has our own.
    "(ceil|floor|fmax|fmin|frexp|ilogb|l?l?round|l?l?rint|modf|nearbyint|nextafter|sqrt|trunc)[fl]?"
    "(de|in)flate.*|crc32_z|zError"
    # Our own, the C++ library's and the compiler's.
    "tsr_.+|_Z.+|__cxa_.+|__gxx_.+|_Unwind_.+|__[a-z]+[dstx][fi][234]?|__mul[ds]c3|__aarch64_.+|__stack_chk_.+|__.+_chk"
    "__dso_handle|_GLOBAL_OFFSET_TABLE_")

list(FILTER OBJECTS EXCLUDE REGEX "/platform/[a-z]+/[^/]+$|\\.[gp]ch$")
execute_process(COMMAND "${NM}" --undefined-only --print-file-name ${OBJECTS}
                OUTPUT_VARIABLE calls COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" calls "${calls}")
if(NOT calls)
  message(FATAL_ERROR "These objects call nothing: ${OBJECTS}")
endif()
foreach(names IN LISTS allowed)
  list(FILTER calls EXCLUDE REGEX " (${names})$")
endforeach()
list(FILTER calls EXCLUDE REGEX "/from_boost\\.cpp\\.o: +U (exp|log|pow)$")
foreach(call IN LISTS calls)
  string(REGEX REPLACE ": +. " " calls " call "${call}")
  message(SEND_ERROR "${call}; use platform/platform.h for the system, and kernels/scalar for maths")
endforeach()
