add_executable(demo_cpp demo.cpp)
target_compile_features(demo_cpp PRIVATE cxx_std_20)
target_link_libraries(demo_cpp PRIVATE tensor)
