# Read by CPack. Its own scan would make the .deb depend on oneDNN, which only the optional module needs.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

# dpkg-shlibdeps runs only in what looks like a source package.
set(folder "${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/scan")
file(WRITE "${folder}/debian/control" "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_TENSOR_SCAN} WORKING_DIRECTORY "${folder}"
                OUTPUT_VARIABLE fields ERROR_VARIABLE complaints RESULT_VARIABLE failure)
if(failure)
  message(FATAL_ERROR "dpkg-shlibdeps, from dpkg-dev, failed (${failure}): ${complaints}")
endif()

foreach(field Depends Recommends)
  if(fields MATCHES "shlibs:${field}=([^\n]+)")
    set(packages "${CMAKE_MATCH_1}")
    string(TOUPPER ${field} field)
    set(CPACK_DEBIAN_PACKAGE_${field} "${packages}")
  endif()
endforeach()
