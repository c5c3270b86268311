# Builds the bundle lv2/tensor-filter.lv2 against an installed libtensor.
cmake_minimum_required(VERSION 3.22)
project(tensor_filter LANGUAGES C)

if(NOT TARGET tensor::tensor)
  find_package(libtensor CONFIG REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(Lv2 REQUIRED IMPORTED_TARGET lv2>=1.18)

set(bundle "${CMAKE_CURRENT_BINARY_DIR}/lv2/tensor-filter.lv2")
configure_file(manifest.ttl "${bundle}/manifest.ttl" COPYONLY)

add_library(tensor_filter MODULE filter.c plugin.c)
target_link_libraries(tensor_filter PRIVATE tensor::tensor PkgConfig::Lv2 m)
# Binding at load keeps the dynamic linker out of the audio thread.
target_link_options(tensor_filter PRIVATE "LINKER:-z,now")
set_target_properties(tensor_filter PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${bundle}"
                                               C_VISIBILITY_PRESET hidden)
