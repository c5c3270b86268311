# No OpenMP is linked: the module must reach whichever one oneDNN brings.
add_library(tensor_onednn MODULE module.cpp primitive.cpp)
target_include_directories(tensor_onednn PRIVATE "${PROJECT_SOURCE_DIR}/include" ../..)
target_link_libraries(tensor_onednn PRIVATE OneDnn::library pthread)
target_link_options(tensor_onednn PRIVATE "LINKER:--version-script=${exports},--gc-sections,-z,now")
set_target_properties(tensor_onednn PROPERTIES LINK_DEPENDS "${exports}")
add_dependencies(tensor tensor_onednn)
