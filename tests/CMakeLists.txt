# Tests check values, not speed, and compile much faster like this.
add_compile_options(-O1)

# GCC 12's std::stable_sort calls a function that it deprecates, and Clang blames the caller.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# The library's code is what the sanitizers are to watch, and they double the time to compile.
if(TENSOR_SANITIZERS MATCHES address)
  add_compile_options(-fno-sanitize=all)
  add_compile_definitions(UNDER_ADDRESS_SANITIZER)
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  add_compile_definitions(UNDER_QEMU)
endif()

# Programs are compiled as the support library is, so that they can share its precompiled headers.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

# A folder's sources, with those of its subfolders posix/, linux/ and windows/ that suit the target.
function(tensor_test_sources result folder)
  string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
  set(sources)
  foreach(place . ${system} posix)
    if(UNIX OR NOT place STREQUAL posix)
      get_filename_component(place "${folder}/${place}" ABSOLUTE)
      file(GLOB found CONFIGURE_DEPENDS "${place}/*.c" "${place}/*.cpp")
      list(APPEND sources ${found})
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(harness)

tensor_test_sources(sources support)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC test_harness)
target_precompile_headers(test_support PRIVATE ${TENSOR_PRECOMPILED_HEADERS} <functional> <random>)

# One program for each folder, which mirrors a folder of src/.
function(tensor_add_suite folder)
  tensor_test_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE ${TENSOR_SUPPORT_LIBRARIES} test_support ${ARGN})
  target_precompile_headers(test_${folder} REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

foreach(folder platform base runtime core kernels iter ops random linalg sparse fft fusion io)
  tensor_add_suite(${folder} tensor_objects)
endforeach()

# Folders that need more than that. In a cross build, each adds only what can run on the target.
file(GLOB suites CONFIGURE_DEPENDS */suite.cmake)
foreach(suite IN LISTS suites)
  include("${suite}")
endforeach()
