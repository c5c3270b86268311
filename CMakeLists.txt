cmake_minimum_required(VERSION 3.22)
project(libtensor VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A small, fast CPU tensor library behind a stable C ABI")

option(TENSOR_ONEDNN "Build libtensor_onednn.so if oneDNN is found" ON)
option(TENSOR_AVX512 "Build the AVX-512 kernels, on x86-64" ON)
option(TENSOR_TESTS "Build the tests (needs Criterion)" OFF)
option(TENSOR_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(TENSOR_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(TENSOR_WERROR "Treat warnings as errors" OFF)
set(TENSOR_SANITIZERS "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerOptions)

# The core looks for its oneDNN module in its own folder.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_subdirectory(src)
if(TENSOR_EXAMPLES)
  add_subdirectory(examples)
endif()
if(TENSOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TENSOR_BENCHMARKS)
  add_subdirectory(bench)
endif()
