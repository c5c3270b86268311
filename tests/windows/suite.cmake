if(NOT WIN32)
  return()
endif()

# A plugin that works in its DllMain, and a program that exits with it loaded.
add_library(windows_plugin MODULE windows/guests/plugin.c)
set_target_properties(windows_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:tensor>")
target_link_libraries(windows_plugin PRIVATE tensor)
add_executable(windows_exit windows/guests/exit.c)
add_dependencies(windows_exit windows_plugin)

file(GLOB sources CONFIGURE_DEPENDS windows/*.cpp hosts/workloads/*.c)
list(FILTER sources EXCLUDE REGEX "/workloads/(counts|scratch)\\.c$")
# The system's folder is also called directly, for cases that a test cannot bring about through the DLL.
file(GLOB platform_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/platform/windows/*.cpp")
list(FILTER platform_sources EXCLUDE REGEX "/process\\.cpp$")
include("${PROJECT_SOURCE_DIR}/src/platform/windows/libraries.cmake")
add_executable(test_windows ${sources} ${platform_sources})
add_dependencies(test_windows tensor windows_exit)
target_include_directories(test_windows PRIVATE hosts "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
target_include_directories(test_windows SYSTEM PRIVATE "${DLPACK_INCLUDE_DIR}")
target_link_libraries(test_windows PRIVATE test_harness ${system_libraries})
add_test(NAME windows COMMAND test_windows)

find_program(LLVM_READOBJ NAMES llvm-readobj-22 llvm-readobj REQUIRED)
add_test(NAME the_dll_exports_the_api_and_needs_only_the_system
         COMMAND "${CMAKE_COMMAND}" -D "READOBJ=${LLVM_READOBJ}" -D "LIBRARY=$<TARGET_FILE:tensor>"
                 -P "${CMAKE_CURRENT_LIST_DIR}/interface.cmake")

# Objects for MSVC's ABI, in C and C++, with the tightest packing. Without its SDK they get no C library.
find_program(CLANG NAMES clang-22 clang REQUIRED)
foreach(language C P)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/msvc_${language}.obj")
  add_custom_command(OUTPUT "${object}" DEPENDS windows/msvc/client.c "${PROJECT_SOURCE_DIR}/include/tensor.h"
                     COMMAND "${CLANG}" --driver-mode=cl --target=x86_64-pc-windows-msvc /W4 /WX /permissive-
                             /Zp1 /Zl /GS- /clang:-ffreestanding "/I${PROJECT_SOURCE_DIR}/include" /c "/Fo${object}"
                             /T${language} -- "${CMAKE_CURRENT_LIST_DIR}/msvc/client.c")
  add_executable(msvc_${language} "${object}")
  set_target_properties(msvc_${language} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(msvc_${language} PRIVATE tensor)
  add_dependencies(test_windows msvc_${language})
endforeach()
add_test(NAME a_c_program_for_msvc_runs COMMAND msvc_C)
add_test(NAME a_cpp_program_for_msvc_runs COMMAND msvc_P)
