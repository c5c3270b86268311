# What `cmake --install` gives. No file names the prefix, so the tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(staged "${PROJECT_BINARY_DIR}/install")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/libtensor")
get_directory_property(system_libraries DIRECTORY src DEFINITION system_libraries)

# A zlib or oneDNN from outside the system's folders must still be found once we are installed.
set_target_properties(${TENSOR_LIBRARIES} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS tensor EXPORT libtensor INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET tensor_onednn)
  install(TARGETS tensor_onednn DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

if(TENSOR_STATIC)
  install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtensor_static.a" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  add_library(tensor_installed_static INTERFACE)
  set_target_properties(tensor_installed_static PROPERTIES EXPORT_NAME static)
  target_link_libraries(tensor_installed_static INTERFACE
                        "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libtensor_static.a>" ${system_libraries})
  install(TARGETS tensor_installed_static EXPORT libtensor INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()

# Users need none of our dependencies to build, so the exported targets are the whole CMake package.
install(EXPORT libtensor NAMESPACE tensor:: FILE libtensorConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file("${staged}/libtensorConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${staged}/libtensorConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
tensor_write_pkg_config("${staged}" [[${pcfiledir}/..]] "\${libdir}/${to_headers}" "")
install(FILES "${staged}/libtensor.pc" "$<$<BOOL:${TENSOR_STATIC}>:${staged}/libtensor-static.pc>"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

get_directory_property(Highway_VERSION DIRECTORY src DEFINITION Highway_VERSION)
get_directory_property(BoostHeaders_VERSION DIRECTORY src DEFINITION BoostHeaders_VERSION)
configure_file(cmake/THIRD-PARTY-NOTICES.in "${staged}/THIRD-PARTY-NOTICES" @ONLY)
set(documents "${CMAKE_INSTALL_DATAROOTDIR}/doc/libtensor")
install(FILES "${staged}/THIRD-PARTY-NOTICES" DESTINATION "${documents}")
# Where Debian and its derivatives keep the text.
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION "${documents}" OPTIONAL)
