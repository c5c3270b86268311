# A project of its own, so that no peer is ever part of the library's build. scripts/bench runs it.
cmake_minimum_required(VERSION 3.22)
project(libtensor_comparison LANGUAGES C CXX)

set(PEERS "" CACHE PATH "The prefix that holds libtorch and OpenBLAS")
cmake_path(SET checkout NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
list(APPEND CMAKE_MODULE_PATH "${checkout}/cmake")

find_package(benchmark REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(OneDnn REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(NDEBUG)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -O1)
include_directories("${checkout}/include")

# Peers that are compiled here get every advantage short of changing their answers.
set_source_files_properties(eigen.cpp generators.cpp ceilings.cpp PROPERTIES COMPILE_OPTIONS
  "-O3;-march=native;-ffp-contract=fast;-fno-math-errno;$<$<CXX_COMPILER_ID:GNU>:-fopenmp>")
set_source_files_properties(formulas.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "-O3;-march=native;-ffp-contract=fast;-fno-math-errno;-fopenmp-simd")
# GCC 12 warns, hundreds of times, about its own AVX-512 intrinsics.
set_property(SOURCE eigen.cpp APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>" -Wno-uninitialized)
# By a flag, because the prefix's other headers must not hide the system's in any other file.
# The older headers that scripts/lint uses are not valid C++20.
set_source_files_properties(libtorch.cpp PROPERTIES COMPILE_OPTIONS
  "-O2;-std=c++17;-isystem;${PEERS}/include")
set_source_files_properties(eigen.cpp generators.cpp ceilings.cpp libtorch.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)

add_library(measuring OBJECT ceilings.cpp timing.cpp)
target_link_libraries(measuring PUBLIC "${checkout}/build/release/lib/libtensor.so"
                                       benchmark::benchmark -fopenmp)

add_executable(sweep sweep.cpp series.cpp)
target_link_libraries(sweep PRIVATE measuring)

add_executable(compare compare.cpp array_rows.cpp call_rows.cpp dense_rows.cpp solver_rows.cpp
                       eigen.cpp generators.cpp lapack.cpp libtorch.cpp onednn.cpp)
target_sources(compare PRIVATE fft_rows.cpp fftw.cpp)
target_link_libraries(compare PRIVATE fftw3_omp fftw3f_omp fftw3 fftw3f)
target_sources(compare PRIVATE program_rows.cpp formulas.cpp)
# The prefix's C++ runtime is newer than the system's, and its libraries need it.
target_link_directories(compare PRIVATE "${PEERS}/lib")
target_link_libraries(compare PRIVATE measuring OneDnn::library Boost::boost Eigen3::Eigen
                                      torch_cpu c10 -l:libopenblas.so.0)

target_precompile_headers(measuring PRIVATE <algorithm> <functional> <memory> <random> <string>)
target_precompile_headers(sweep REUSE_FROM measuring)
target_precompile_headers(compare REUSE_FROM measuring)
