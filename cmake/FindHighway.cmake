# Finds Highway's headers alone, as the target Highway::headers. Its library is never linked.
find_path(Highway_INCLUDE_DIR hwy/highway.h)

if(Highway_INCLUDE_DIR)
  # The version moved from one header to the other after 1.0.
  foreach(header highway.h base.h)
    file(STRINGS "${Highway_INCLUDE_DIR}/hwy/${header}" lines REGEX "^#define HWY_(MAJOR|MINOR|PATCH) ")
    if(lines MATCHES "MAJOR ([0-9]+).*MINOR ([0-9]+).*PATCH ([0-9]+)")
      set(Highway_VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3})
    endif()
  endforeach()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Highway REQUIRED_VARS Highway_INCLUDE_DIR VERSION_VAR Highway_VERSION)

if(Highway_FOUND AND NOT TARGET Highway::headers)
  add_library(Highway::headers INTERFACE IMPORTED)
  target_include_directories(Highway::headers INTERFACE "${Highway_INCLUDE_DIR}")
endif()
