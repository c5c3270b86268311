if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_test(NAME includes_follow_the_layers COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_LIST_DIR}/includes.cmake")

# Other builds call what their assertions and sanitizers need.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT TENSOR_SANITIZERS)
  add_test(NAME only_the_platform_calls_the_system
           COMMAND "${CMAKE_COMMAND}" -D "NM=${CMAKE_NM}" -D "OBJECTS=$<TARGET_OBJECTS:tensor_objects>"
                   -P "${CMAKE_CURRENT_LIST_DIR}/calls.cmake")
  add_test(NAME the_layer_checks_refuse_violations
           COMMAND "${CMAKE_COMMAND}" -D "NM=${CMAKE_NM}" -D "CC=${CMAKE_C_COMPILER}"
                   -D "FOLDER=${CMAKE_CURRENT_BINARY_DIR}/violations" -P "${CMAKE_CURRENT_LIST_DIR}/violations.cmake")
endif()
