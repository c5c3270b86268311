# Fails if a source includes a folder that is built on its own, or if one outside src/platform
# includes a header of the system. -D SOURCES=FOLDER checks another tree than src.
cmake_minimum_required(VERSION 3.22)
if(NOT SOURCES)
  cmake_path(SET SOURCES NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../src")
endif()

# Each may include those before it.
set(layers platform base runtime core kernels iter onednn ops random fusion fft linalg sparse io capi)

# The standard headers that reach no file, thread, signal or locale, and the libraries compiled in.
set(portable
    algorithm array atomic bit bitset cassert cfenv cfloat charconv chrono climits cmath compare complex concepts
    cstddef cstdint cstdlib cstring exception functional initializer_list istream iterator limits memory new
    numbers numeric optional ranges span string string_view tuple type_traits utility variant vector
    "(immintrin|arm_neon|sanitizer/asan_interface)\\.h" "(tensor|zlib)\\.h" "(hwy|boost|dlpack)/.+")
list(JOIN portable | portable)
# The module is a library of its own, which a gate keeps forks out of.
set(in_the_module "mutex|oneapi/dnnl/.+")

file(GLOB_RECURSE files RELATIVE "${SOURCES}" "${SOURCES}/*.h" "${SOURCES}/*.cpp")
if(NOT files)
  message(FATAL_ERROR "${SOURCES} has no sources")
endif()
foreach(file IN LISTS files)
  string(REGEX MATCH "^[^/]+" layer "${file}")
  list(FIND layers "${layer}" level)
  if(level EQUAL -1)
    message(SEND_ERROR "${file} is in no layer; add its folder to ${CMAKE_CURRENT_LIST_FILE}")
    continue()
  endif()
  math(EXPR count "${level} + 1")
  list(SUBLIST layers 0 ${count} visible)
  list(JOIN visible | visible)

  set(is_for_a_system OFF)
  if(layer STREQUAL platform AND NOT file STREQUAL platform/platform.h)
    set(is_for_a_system ON)
  endif()

  file(STRINGS "${SOURCES}/${file}" lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "include *([<\"])([^>\"]+)")
      message(SEND_ERROR "${file} includes a header that it does not name")
      continue()
    endif()
    set(bracket "${CMAKE_MATCH_1}")
    set(header "${CMAKE_MATCH_2}")
    if(bracket STREQUAL "<")
      if(NOT (header MATCHES "^(${portable})$" OR is_for_a_system OR
              (file MATCHES "^onednn/module/" AND header MATCHES "^(${in_the_module})$")))
        message(SEND_ERROR "${file} includes <${header}>; reach the system through platform/platform.h")
      endif()
    elseif(header MATCHES "^platform/" AND NOT header STREQUAL platform/platform.h AND NOT is_for_a_system)
      message(SEND_ERROR "${file} includes ${header}, which is for one system")
    elseif(header MATCHES "\\.\\./" OR NOT (header MATCHES "^(${visible})/" OR header MATCHES "^[^/]+\\.inc$"))
      message(SEND_ERROR "${file} includes ${header}, which is not in its layer or an earlier one")
    endif()
  endforeach()
endforeach()
