# Finds Highway's headers alone, as the target Highway::headers. Its library is never linked.
find_path(Highway_INCLUDE_DIR hwy/highway.h)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Highway REQUIRED_VARS Highway_INCLUDE_DIR)

if(Highway_FOUND AND NOT TARGET Highway::headers)
  add_library(Highway::headers INTERFACE IMPORTED)
  target_include_directories(Highway::headers INTERFACE "${Highway_INCLUDE_DIR}")
endif()
