cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

find_package(libtensor 1000 QUIET)
if(libtensor_FOUND)
  message(FATAL_ERROR "The package claims a version that it does not have")
endif()
find_package(libtensor ${VERSION} REQUIRED)

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE tensor::tensor ${CMAKE_DL_LIBS})
