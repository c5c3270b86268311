if(NOT TARGET tensor_onednn OR CMAKE_CROSSCOMPILING)
  return()
endif()

# The shared library, because only that has a folder in which to find its module.
tensor_add_suite(onednn tensor ${CMAKE_DL_LIBS})
target_compile_definitions(test_onednn PRIVATE LIBRARY_FILE="$<TARGET_FILE:tensor>"
                                               MODULE_FILE="$<TARGET_FILE:tensor_onednn>")

foreach(mock failing_module refusing_module other_onednn)
  add_library(mock_${mock} MODULE onednn/mocks/${mock}.cpp)
  target_include_directories(mock_${mock} PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  set_target_properties(mock_${mock} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(test_onednn mock_${mock})
  string(TOUPPER ${mock} name)
  target_compile_definitions(test_onednn PRIVATE ${name}_FILE="$<TARGET_FILE:mock_${mock}>")
endforeach()
