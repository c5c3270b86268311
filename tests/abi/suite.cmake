# The ABI is that of the library which ships. tests/targets compares that of other processors.
if(TENSOR_SANITIZERS OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(header "${PROJECT_SOURCE_DIR}/include/tensor.h")
set(strict -fsyntax-only -Werror -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Wundef -Wredundant-decls)
add_test(NAME abi_header_is_c99
         COMMAND "${CMAKE_C_COMPILER}" -x c -std=c99 ${strict} -Wstrict-prototypes "${header}")
foreach(standard 11 20)
  add_test(NAME abi_header_is_cxx${standard}
           COMMAND "${CMAKE_CXX_COMPILER}" -x c++ -std=c++${standard} ${strict} "${header}")
endforeach()

add_test(NAME abi_keeps_the_baseline
         COMMAND "${CMAKE_CURRENT_LIST_DIR}/compare.sh" $<TARGET_FILE:tensor> "${PROJECT_SOURCE_DIR}/include")
add_test(NAME abi_changes_are_caught COMMAND "${CMAKE_CURRENT_LIST_DIR}/mutations.sh")

set(frozen "${CMAKE_CURRENT_LIST_DIR}/frozen/tensor.h")
file(READ "${frozen}" entries)
string(REGEX REPLACE ".*struct tsr_api {" "" entries "${entries}")
string(REGEX MATCHALL "\\(\\*[a-z0-9_]+\\)" entries "${entries}")
list(TRANSFORM entries REPLACE "\\(\\*(.+)\\)" "ENTRY(\\1)\n")
list(JOIN entries "" entries)
file(CONFIGURE OUTPUT abi/frozen_entries.inc CONTENT "${entries}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${frozen}")

add_executable(abi_client abi/client.c)
target_include_directories(abi_client PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/abi")
target_link_libraries(abi_client PRIVATE tensor)
add_test(NAME abi_frozen_client COMMAND abi_client)
