# A sanitized library is not one to ship, and plain programs cannot load it.
if(TENSOR_SANITIZERS OR CMAKE_CROSSCOMPILING OR NOT TENSOR_INSTALL OR NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(kinds install tar)
if(EXISTS /etc/debian_version)
  list(APPEND kinds deb)
endif()
foreach(kind IN LISTS kinds)
  add_test(NAME package_${kind}
           COMMAND "${CMAKE_CURRENT_LIST_DIR}/consume.sh" ${kind} "${PROJECT_BINARY_DIR}" ${PROJECT_VERSION}
                   $<IF:$<TARGET_EXISTS:tensor_onednn>,onednn,built-in>)
  # Each writes the build folder's list of installed files.
  set_tests_properties(package_${kind} PROPERTIES RESOURCE_LOCK install_manifest)
endforeach()
