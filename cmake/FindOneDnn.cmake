# Finds oneDNN, as the target OneDnn::library. Its own CMake package is passed over: Debian's fails
# without OpenCL's development files, which libdnnl-dev only recommends and we do not need.
find_path(OneDnn_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
find_library(OneDnn_LIBRARY dnnl)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OneDnn REQUIRED_VARS OneDnn_LIBRARY OneDnn_INCLUDE_DIR)

if(OneDnn_FOUND AND NOT TARGET OneDnn::library)
  add_library(OneDnn::library UNKNOWN IMPORTED)
  set_target_properties(OneDnn::library PROPERTIES IMPORTED_LOCATION "${OneDnn_LIBRARY}")
  target_include_directories(OneDnn::library INTERFACE "${OneDnn_INCLUDE_DIR}")
endif()
