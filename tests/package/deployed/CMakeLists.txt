# A user's project, with the C and C++ demos copied beside it.
cmake_minimum_required(VERSION 3.22)
project(deployed LANGUAGES C CXX)
find_package(libtensor 0.1 REQUIRED)

add_executable(loading c/demo.c c/support.c)
target_include_directories(loading PRIVATE $<TARGET_PROPERTY:tensor::tensor,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(loading PRIVATE ${CMAKE_DL_LIBS} m)

file(GLOB sources cpp/*.cpp)
add_library(cpp_demo OBJECT ${sources})
target_compile_features(cpp_demo PRIVATE cxx_std_20)
target_link_libraries(cpp_demo PRIVATE tensor::tensor)

foreach(library tensor static)
  add_executable(c_${library} job.c)
  target_link_libraries(c_${library} PRIVATE tensor::${library})
  add_executable(cpp_${library} $<TARGET_OBJECTS:cpp_demo>)
  target_link_libraries(cpp_${library} PRIVATE tensor::${library})
endforeach()
