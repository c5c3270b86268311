# The library and the hash program for Arm64, with NEON kernels and again with portable ones.
cmake_minimum_required(VERSION 3.22)
project(arm64 LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
add_subdirectory("${checkout}" libtensor)
include("${checkout}cmake/CompilerOptions.cmake")

# No Arm64 machine lacks NEON, so only this test builds them. All but the kernels is shared.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${checkout}src/kernels/*.cpp")
add_library(portable SHARED ${kernels} "$<FILTER:$<TARGET_OBJECTS:tensor_objects>,EXCLUDE,/kernels/>")
target_include_directories(portable PUBLIC "${checkout}include" PRIVATE "${checkout}src")
target_compile_definitions(portable PRIVATE HWY_BASELINE_TARGETS=HWY_SCALAR)
target_precompile_headers(portable PRIVATE ${TENSOR_PRECOMPILED_HEADERS})
target_link_libraries(portable PRIVATE "${ZLIB_LIBRARY}")

file(GLOB sources CONFIGURE_DEPENDS ../*.cpp)
add_library(hashes OBJECT ${sources})
target_include_directories(hashes PRIVATE "${checkout}include" "${checkout}tests")

add_executable(bits_neon)
target_link_libraries(bits_neon PRIVATE hashes tensor::tensor)
add_executable(bits_portable)
target_link_libraries(bits_portable PRIVATE hashes portable)
