# The shared library, which exports the API and nothing else.
add_library(tensor SHARED)
add_library(tensor::tensor ALIAS tensor)
target_link_libraries(tensor PRIVATE ${TENSOR_SUPPORT_LIBRARIES} tensor_objects)
target_include_directories(tensor INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(tensor PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(WIN32)
  # With a list of exports the header needs no macro, and so serves the static library too.
  file(STRINGS capi/api_entries.inc functions REGEX "^tsr_")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS capi/api_entries.inc)
  string(REPLACE ",;" "\n" functions "${functions};")
  file(CONFIGURE OUTPUT tensor.def CONTENT "LIBRARY tensor.dll\nEXPORTS\n${functions}tsr_get_api\n")
  target_sources(tensor PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/tensor.def")
  target_link_options(tensor PRIVATE -Wl,--gc-sections)
  # As MSVC's users expect them. MinGW's linkers find these names too.
  set_target_properties(tensor PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
elseif(APPLE)
  target_link_options(tensor PRIVATE "-Wl,-dead_strip,-exported_symbol,_tsr_*")
  # Changing the name afterwards would void the signature.
  set_target_properties(tensor PROPERTIES INSTALL_NAME_DIR @rpath BUILD_WITH_INSTALL_NAME_DIR ON)
else()
  set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  # Binding at load keeps symbol look-ups out of a host's first calls.
  target_link_options(tensor PRIVATE "-Wl,--version-script=${exports},--gc-sections,-Bsymbolic,-z,now")
  set_target_properties(tensor PROPERTIES LINK_DEPENDS "${exports}")
  if(TENSOR_HAS_GLIBC AND CMAKE_CROSSCOMPILING)
    # See platform/linux/unwind_tables.cpp.
    target_link_options(tensor PRIVATE -Wl,--wrap=dl_iterate_phdr)
  endif()
endif()
