# Compiles for TENSOR_TARGET, with the tools and dependencies that scripts/targets.sh has gathered for it.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TENSOR_TARGET)
cmake_path(SET target_folder NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build/targets/${TENSOR_TARGET}")
set(tools "${target_folder}/tools")

set(CMAKE_C_COMPILER "${tools}/cc")
set(CMAKE_CXX_COMPILER "${tools}/c++")
foreach(tool ar ranlib nm objcopy readelf strip)
  string(TOUPPER ${tool} name)
  set(CMAKE_${name} "${tools}/${tool}" CACHE FILEPATH "")
endforeach()
set(CMAKE_LINKER "${tools}/ld" CACHE FILEPATH "")
# Nothing is installed under another name than it is linked with.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(CMAKE_CROSSCOMPILING_EMULATOR "${tools}/run")

set(CMAKE_FIND_ROOT_PATH "${target_folder}/dependencies")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_PREFIX_PATH /)
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "")

# Packages name no folder of the machine that built them.
cmake_path(SET checkout NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/..")
set(CMAKE_CXX_FLAGS_INIT "\"-ffile-prefix-map=${checkout}=\"")

file(GLOB TENSOR_RUNTIME_ARCHIVES "${tools}/runtime/*.a")
# On ELF the C compiler brings the unwinder, since a static program's tables are registered with that one alone.
if(NOT TENSOR_TARGET MATCHES ^windows)
  list(FILTER TENSOR_RUNTIME_ARCHIVES EXCLUDE REGEX "libunwind\\.a$")
endif()

# zig would link its own memcpy, sin and more in place of the system's, and they are slower. Either its
# support library is left out, or the system's come before it.
file(GLOB TENSOR_SUPPORT_LIBRARIES "${tools}/system/*")
if(TENSOR_TARGET MATCHES musl)
  list(APPEND TENSOR_SUPPORT_LIBRARIES -rtlib=none)
  # Only then can a program call dlopen.
  set(CMAKE_EXE_LINKER_FLAGS_INIT -dynamic)
elseif(TENSOR_TARGET STREQUAL linux-x86_64)
  # Started by hand, glibc 2.17's loader runs a position-independent program's constructors twice.
  set(CMAKE_EXE_LINKER_FLAGS_INIT -no-pie)
endif()
