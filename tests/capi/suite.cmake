if(TARGET demo)
  add_test(NAME demo COMMAND demo $<TARGET_FILE:tensor>)
endif()

# Windows has tests of its own, and musl unloads nothing.
if(NOT TENSOR_HAS_GLIBC)
  return()
endif()

add_executable(test_capi capi/loading.cpp)
add_dependencies(test_capi tensor)
target_include_directories(test_capi PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(test_capi PRIVATE TENSOR_LIBRARY="$<TARGET_FILE:tensor>" TENSOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(test_capi PRIVATE test_harness ${CMAKE_DL_LIBS})
add_test(NAME capi COMMAND test_capi)

add_test(NAME only_the_api_is_exported
         COMMAND "${CMAKE_COMMAND}" -D "NM=${CMAKE_NM}" -D "READELF=${CMAKE_READELF}"
                 -D "LIBRARY=$<TARGET_FILE:tensor>" -P "${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.cmake")

if(CMAKE_CROSSCOMPILING)
  return()
endif()

if(TENSOR_SANITIZERS)
  set(sanitizer_flag -fsanitize=${TENSOR_SANITIZERS})
endif()
add_test(NAME the_manuals_first_program_runs
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/capi/first_program.sh" "${PROJECT_SOURCE_DIR}/docs/start/c.md"
                 "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pkgconfig" "${CMAKE_C_COMPILER}" ${sanitizer_flag})
