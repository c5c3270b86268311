# The library and the hash program alone, because the other tests need Arm64's Criterion.
cmake_minimum_required(VERSION 3.22)
project(arm64 LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
add_subdirectory("${checkout}" libtensor)
include("${checkout}cmake/CompilerOptions.cmake")

file(GLOB sources CONFIGURE_DEPENDS ../*.cpp)
add_executable(test_bits ${sources})
target_include_directories(test_bits PRIVATE "${checkout}tests")
target_compile_options(test_bits PRIVATE -O1)
target_link_libraries(test_bits PRIVATE tensor::tensor)
