find_package(PkgConfig REQUIRED)
pkg_check_modules(Criterion REQUIRED IMPORTED_TARGET criterion)

# Tests check values, not speed, and compile much faster like this.
add_compile_options(-O1)

add_library(test_support STATIC support/calls.cpp support/reference.cpp support/samples.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC PkgConfig::Criterion)

# One program for each folder, which mirrors a folder of src/.
function(tensor_add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

foreach(folder base runtime core kernels iter ops random linalg sparse io)
  tensor_add_suite(${folder} tensor_objects)
endforeach()

if(TARGET tensor_onednn)
  include(onednn/suite.cmake)
endif()

add_test(NAME api_table_is_current
         COMMAND "${CMAKE_COMMAND}" -D CHECK=ON -P "${PROJECT_SOURCE_DIR}/cmake/ApiTable.cmake")
