# Fails unless LIBRARY exports exactly the functions of the header, needs only DLLs that Windows 10
# comes with, and may be loaded anywhere with its data not executable.
cmake_minimum_required(VERSION 3.22)

function(read result option pattern)
  execute_process(COMMAND "${READOBJ}" ${option} "${LIBRARY}" OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "${pattern}[^ \n]+" found "${text}")
  list(TRANSFORM found REPLACE "^${pattern}" "")
  list(SORT found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/../capi/functions.cmake")
read(exported --coff-exports "Name: ")
if(NOT exported STREQUAL expected)
  message(FATAL_ERROR "Exported:\n${exported}\nExpected:\n${expected}")
endif()

read(needed --coff-imports "Name: ")
string(TOLOWER "${needed}" needed)
if(NOT "kernel32.dll" IN_LIST needed)
  message(FATAL_ERROR "${READOBJ} did not list the libraries that are needed")
endif()
list(FILTER needed EXCLUDE REGEX "^(kernel32|ntdll|advapi32|api-ms-win-crt-.*)\\.dll$")
if(needed)
  message(FATAL_ERROR "The library also needs ${needed}")
endif()

# Handlers are the host's to install.
read(imported --coff-imports "Symbol: ")
list(FILTER imported INCLUDE REGEX "^(AddVectored.*|SetUnhandledExceptionFilter|SetConsoleCtrlHandler)$")
if(imported)
  message(FATAL_ERROR "The library could install a handler with ${imported}")
endif()

read(traits --file-headers IMAGE_DLL_CHARACTERISTICS_)
foreach(trait DYNAMIC_BASE HIGH_ENTROPY_VA NX_COMPAT)
  if(NOT trait IN_LIST traits)
    message(FATAL_ERROR "The library is not marked ${trait}")
  endif()
endforeach()
