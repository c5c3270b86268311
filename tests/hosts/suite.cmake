# Windows has tests of its own.
if(WIN32)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS hosts/workloads/*.c)
add_library(host_workloads STATIC ${sources})
target_compile_features(host_workloads PUBLIC c_std_11)
target_compile_definitions(host_workloads PUBLIC _GNU_SOURCE)
target_include_directories(host_workloads PUBLIC hosts "${PROJECT_SOURCE_DIR}/include")
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
target_include_directories(host_workloads SYSTEM PRIVATE "${DLPACK_INCLUDE_DIR}")

add_executable(test_sharing hosts/sharing/crowd.c hosts/sharing/sharing.c)
target_link_libraries(test_sharing PRIVATE host_workloads tensor pthread)
# Its thousands of threads are slow to start under a sanitizer, so that is left to tests/hosts/run.
if(NOT TENSOR_SANITIZERS)
  add_test(NAME sharing COMMAND test_sharing)
  set_tests_properties(sharing PROPERTIES TIMEOUT 600)
endif()

# The rest need a recent glibc, which tests/targets gives the packaged library too.
if(CMAKE_CROSSCOMPILING)
  add_executable(test_hosts hosts/host.c hosts/pthread_cancel.c)
  # QEMU aborts when the child of a process with threads starts one, and is too slow for large calls.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    target_sources(test_hosts PRIVATE hosts/fork.c)
    if(NOT TENSOR_HAS_GLIBC)
      target_sources(test_hosts PRIVATE hosts/stacks.c)
    endif()
  endif()
  add_dependencies(test_hosts tensor)
  target_link_libraries(test_hosts PRIVATE host_workloads test_harness ${CMAKE_DL_LIBS} m pthread)
  target_compile_definitions(test_hosts PRIVATE SANITIZED=0 WITH_ONEDNN=0 BUILT_LIBRARY="$<TARGET_FILE:tensor>")
  add_test(NAME hosts COMMAND test_hosts)
  return()
endif()

add_subdirectory("${PROJECT_SOURCE_DIR}/examples/lv2" plugin)

# Turkish has a decimal comma, and its own capital of i.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
add_custom_command(OUTPUT "${locales}/tr_TR/LC_NUMERIC"
                   COMMAND "${CMAKE_COMMAND}" -E make_directory "${locales}"
                   COMMAND localedef --inputfile=tr_TR --charmap=ISO-8859-9 "${locales}/tr_TR")

file(GLOB sources CONFIGURE_DEPENDS hosts/*.c)
if(TENSOR_SANITIZERS)
  set(sanitized ON)
  # Sanitizers replace malloc themselves, and widen every frame.
  list(FILTER sources EXCLUDE REGEX "/(spy|realtime|stacks)\\.c$")
endif()
add_executable(test_hosts ${sources} "${locales}/tr_TR/LC_NUMERIC")
add_dependencies(test_hosts tensor tensor_filter)
set_target_properties(test_hosts PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(test_hosts PRIVATE ${Lv2_INCLUDE_DIRS})
target_link_libraries(test_hosts PRIVATE host_workloads test_harness ${CMAKE_DL_LIBS} m)
target_compile_definitions(test_hosts PRIVATE
  SANITIZED=$<BOOL:${sanitized}> WITH_ONEDNN=$<TARGET_EXISTS:tensor_onednn>
  BUILT_LIBRARY="$<TARGET_FILE:tensor>" ONEDNN_FILE="${OneDnn_LIBRARY}" LOCALE_FOLDER="${locales}"
  PLUGIN_FILE="$<TARGET_FILE:tensor_filter>" BUNDLES_FOLDER="$<TARGET_FILE_DIR:tensor_filter>/..")
if(TARGET tensor_onednn)
  target_include_directories(test_hosts SYSTEM PRIVATE "${OneDnn_INCLUDE_DIR}")
  set(module -D "MODULE=$<TARGET_FILE:tensor_onednn>")
endif()
if(TENSOR_SANITIZERS)
  # AddressSanitizer looks for the C++ runtime's throw only once, as the program starts.
  set_target_properties(test_hosts PROPERTIES LINKER_LANGUAGE CXX)
endif()
# AddressSanitizer looks up the C++ runtime's throw once, as the program starts.
if(TENSOR_SANITIZERS)
  target_link_libraries(test_hosts PRIVATE -Wl,--no-as-needed stdc++)
endif()
add_test(NAME hosts COMMAND test_hosts)

# Other builds import what their assertions and sanitizers need.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT TENSOR_SANITIZERS)
  add_test(NAME nothing_imported_could_harm_a_host
           COMMAND "${CMAKE_COMMAND}" -D "NM=${CMAKE_NM}" -D "LIBRARY=$<TARGET_FILE:tensor>" ${module}
                   -P "${CMAKE_CURRENT_LIST_DIR}/imports.cmake")
endif()
