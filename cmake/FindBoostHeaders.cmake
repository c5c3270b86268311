# Finds Boost's headers alone, as the target BoostHeaders::headers. Boost's own CMake package names the
# folder of one system's headers, which a cross compiler must not see.
find_path(BoostHeaders_INCLUDE_DIR boost/random/poisson_distribution.hpp
          HINTS ${Boost_ROOT} ENV Boost_ROOT PATH_SUFFIXES include)

if(BoostHeaders_INCLUDE_DIR)
  file(STRINGS "${BoostHeaders_INCLUDE_DIR}/boost/version.hpp" line REGEX "^#define BOOST_LIB_VERSION ")
  string(REGEX REPLACE ".*\"([0-9]+)_([0-9]+).*" "\\1.\\2" BoostHeaders_VERSION "${line}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(BoostHeaders REQUIRED_VARS BoostHeaders_INCLUDE_DIR VERSION_VAR BoostHeaders_VERSION)

if(BoostHeaders_FOUND AND NOT TARGET BoostHeaders::headers)
  add_library(BoostHeaders::headers INTERFACE IMPORTED)
  target_include_directories(BoostHeaders::headers INTERFACE "${BoostHeaders_INCLUDE_DIR}")
endif()
