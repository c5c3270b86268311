# Finds minizip's static library, so that libtensor.so needs only zlib at run time.
find_path(Minizip_INCLUDE_DIR minizip/unzip.h)
find_library(Minizip_LIBRARY libminizip.a)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Minizip REQUIRED_VARS Minizip_LIBRARY Minizip_INCLUDE_DIR)

if(Minizip_FOUND AND NOT TARGET Minizip::static)
  add_library(Minizip::static STATIC IMPORTED)
  set_target_properties(Minizip::static PROPERTIES IMPORTED_LOCATION "${Minizip_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${Minizip_INCLUDE_DIR}")
endif()
