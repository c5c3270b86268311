set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Wno-psabi
  # The same bits everywhere: no fused multiply-add that the source does not ask for.
  -ffp-contract=off
  # Neither changes a value. Calls mask every trap, and these let loops with selects vectorise.
  -fno-math-errno -fno-trapping-math
  # For `#pragma omp simd` alone; this links no OpenMP runtime.
  -fopenmp-simd -Wno-pass-failed
  -ffunction-sections -fdata-sections)

# This register allocator of GCC 14.3 miscompiles the Hermitian product in kernels/linalg/columns.cpp.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14 AND
   CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-mearly-ra=none>)
endif()

# Parsing these is half the cost of compiling most files.
set(TENSOR_PRECOMPILED_HEADERS
    <algorithm> <array> <atomic> <bit> <bitset> <charconv> <cmath> <complex> <cstring> <limits>
    <memory> <optional> <span> <string> <tuple> <vector>)

if(TENSOR_WERROR)
  add_compile_options(-Werror)
endif()

if(TENSOR_SANITIZERS)
  add_compile_options(-fsanitize=${TENSOR_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TENSOR_SANITIZERS})
endif()
