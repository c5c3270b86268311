# libtensor_static.a, which has a C++ runtime and a zlib of its own. A C or Go program then needs neither,
# and a C++ program's do not clash with them. It has no oneDNN backend, so that it needs no loader.
if(NOT TENSOR_RUNTIME_ARCHIVES)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                  OUTPUT_VARIABLE TENSOR_RUNTIME_ARCHIVES OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
list(GET ZLIB_LIBRARIES -1 zlib)
cmake_path(REPLACE_FILENAME zlib libz.a)

add_library(tensor_no_modules OBJECT EXCLUDE_FROM_ALL platform/no_modules.cpp)
target_include_directories(tensor_no_modules PRIVATE .)
set(objects "$<FILTER:$<TARGET_OBJECTS:tensor_objects>,EXCLUDE,modules\\.cpp\\.o|\\.[gp]ch$>"
            $<TARGET_OBJECTS:tensor_no_modules>)

set(TENSOR_STATIC_LIBRARY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtensor_static.a")
set(script "${PROJECT_SOURCE_DIR}/cmake/HideRuntime.cmake")
add_custom_command(
  OUTPUT "${TENSOR_STATIC_LIBRARY}" DEPENDS ${objects} "${script}" tensor_objects tensor_no_modules VERBATIM
  COMMAND "${CMAKE_COMMAND}" -D "SYSTEM=${CMAKE_SYSTEM_NAME}" -D "OUTPUT=${TENSOR_STATIC_LIBRARY}" -D "OBJECTS=${objects}"
          -D "ARCHIVES=${TENSOR_RUNTIME_ARCHIVES};${zlib}" -D "LD=${CMAKE_LINKER}" -D "AR=${CMAKE_AR}" -D "NM=${CMAKE_NM}"
          -D "OBJCOPY=${CMAKE_OBJCOPY}" -P "${script}"
  COMMENT "Bundling libtensor_static.a")
add_custom_target(tensor_static DEPENDS "${TENSOR_STATIC_LIBRARY}")
set_target_properties(tensor_static PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TENSOR_STATIC}>>)
