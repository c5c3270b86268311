# Has CPack write a .deb and a .tar.gz to the build folder's packages/.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "libtensor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The libtensor project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
    "The shared library and its oneDNN backend, with the C header and the files\nthat CMake and pkg-config read.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES /build/ "/\\.git")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageModes.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Packages that are built against this one then depend on it. CPack's own way stumbles on the module.
set(control "${PROJECT_BINARY_DIR}/install/control")
file(WRITE "${control}/shlibs" "libtensor 0 libtensor (>= ${PROJECT_VERSION})\n")
file(WRITE "${control}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${control}/shlibs" "${control}/triggers")

set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/DebianDependencies.cmake")
set(CPACK_TENSOR_SCAN -dDepends "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtensor.so")
if(TARGET tensor_onednn)
  list(APPEND CPACK_TENSOR_SCAN -dRecommends "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtensor_onednn.so")
endif()

include(CPack)
