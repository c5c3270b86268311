if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(fuzzers npy npz mtx expression)

# Defined in every build, so that the linter knows how these files compile.
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL fuzz/support.cpp)
target_link_libraries(fuzz_support PUBLIC tensor)

if(NOT TENSOR_SANITIZERS MATCHES address OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

# Only the parsers guide the search. AddressSanitizer gives other programs hooks that do nothing.
set(parsers base/quote io/compression io/line_reader io/mtx_entries io/mtx_header io/mtx_parser io/mtx_read
    io/npy_dtype io/npy_header io/npy_read io/npz_read io/scan io/zip_directory
    fusion/constant fusion/graph fusion/lexer fusion/parser fusion/vocabulary)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
set_property(SOURCE ${parsers} TARGET_DIRECTORY tensor_objects APPEND PROPERTY COMPILE_OPTIONS
             -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)

add_custom_target(fuzzers)
foreach(name IN LISTS fuzzers)
  add_executable(fuzz_${name} fuzz/${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})

  # Given a folder, libFuzzer would add to it. Given a list, it keeps what it finds in memory.
  file(GLOB seeds CONFIGURE_DEPENDS fuzz/seeds/${name}/*)
  list(JOIN seeds , seeds)
  add_test(NAME fuzz_${name}
           COMMAND fuzz_${name} -seed=1 -runs=4000 -max_len=4096 -verbosity=0 -seed_inputs=${seeds}
                   -dict=${CMAKE_CURRENT_LIST_DIR}/dictionaries/${name}.txt)
endforeach()
find_package(ZLIB REQUIRED)
target_link_libraries(fuzz_mtx PRIVATE ZLIB::ZLIB)
