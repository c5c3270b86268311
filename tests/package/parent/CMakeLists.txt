# A careless parent: C alone, no build type, fast math, and names that the library uses too.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES C)
enable_testing()

add_compile_options(-ffast-math)
add_link_options(-ffast-math)
add_custom_target(libraries)
add_custom_target(demo)
file(WRITE "${PROJECT_BINARY_DIR}/modules/CompilerOptions.cmake" "message(FATAL_ERROR \"The wrong module\")")
set(CMAKE_MODULE_PATH "${PROJECT_BINARY_DIR}/modules")

include(FetchContent)
FetchContent_Declare(libtensor GIT_REPOSITORY "${REPOSITORY}" GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(libtensor)

add_executable(consumer ../consumer/consumer.c)
target_link_libraries(consumer PRIVATE tensor::tensor ${CMAKE_DL_LIBS})
install(TARGETS consumer)
add_test(NAME consumer COMMAND consumer)
