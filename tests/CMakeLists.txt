find_package(PkgConfig REQUIRED)
pkg_check_modules(Criterion REQUIRED IMPORTED_TARGET criterion)

# Tests check values, not speed, and compile much faster like this.
add_compile_options(-O1)

# GCC 12's std::stable_sort calls a function that it deprecates, and Clang blames the caller.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# The library's code is what the sanitizers are to watch, and they double the time to compile.
if(TENSOR_SANITIZERS MATCHES address)
  add_compile_options(-fno-sanitize=all)
  add_compile_definitions(UNDER_ADDRESS_SANITIZER)
endif()

# Programs are compiled as the support library is, so that they can share its precompiled headers.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

add_library(test_support STATIC support/calls.cpp support/reference.cpp support/samples.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC PkgConfig::Criterion)
target_precompile_headers(test_support PRIVATE ${TENSOR_PRECOMPILED_HEADERS} <functional> <random>)

# One program for each folder, which mirrors a folder of src/.
function(tensor_add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
  target_precompile_headers(test_${folder} REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

foreach(folder platform base runtime core kernels iter ops random linalg sparse fft fusion io)
  tensor_add_suite(${folder} tensor_objects)
endforeach()

# Folders that need more than one program.
file(GLOB suites CONFIGURE_DEPENDS */suite.cmake)
foreach(suite IN LISTS suites)
  include("${suite}")
endforeach()

add_executable(test_capi capi/loading.cpp)
add_dependencies(test_capi tensor)
target_include_directories(test_capi PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(test_capi PRIVATE TENSOR_LIBRARY="$<TARGET_FILE:tensor>" TENSOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(test_capi PRIVATE PkgConfig::Criterion ${CMAKE_DL_LIBS})
add_test(NAME capi COMMAND test_capi)

add_test(NAME only_the_api_is_exported
         COMMAND "${CMAKE_COMMAND}" -D "NM=${CMAKE_NM}" -D "READELF=${CMAKE_READELF}"
                 -D "LIBRARY=$<TARGET_FILE:tensor>" -P "${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.cmake")

if(TARGET demo)
  add_test(NAME demo COMMAND demo $<TARGET_FILE:tensor>)
endif()

if(TENSOR_SANITIZERS)
  set(sanitizer_flag -fsanitize=${TENSOR_SANITIZERS})
endif()
add_test(NAME the_manuals_first_program_runs
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/capi/first_program.sh" "${PROJECT_SOURCE_DIR}/docs/start/c.md"
                 "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pkgconfig" "${CMAKE_C_COMPILER}" ${sanitizer_flag})
