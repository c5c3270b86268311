# tensor.hpp, as its users have it: over the shared library, with stricter warnings than our own.
tensor_test_sources(sources cpp)
add_executable(test_cpp ${sources})
target_link_libraries(test_cpp PRIVATE test_harness tensor)
# Optimising only slows the build. Without it, zig would add a sanitizer that it does not then link.
target_compile_options(test_cpp PRIVATE -O0 -fno-sanitize=undefined -Wconversion -Wsign-conversion -Wcast-qual)
add_test(NAME cpp COMMAND test_cpp)

if(TARGET demo AND TARGET demo_cpp)
  add_dependencies(test_cpp demo demo_cpp)
  add_test(NAME the_cpp_demo_prints_what_the_c_demo_does
           COMMAND "${CMAKE_COMMAND}"
                   -D "C=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:demo>;$<TARGET_FILE:tensor>"
                   -D "CPP=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:demo_cpp>"
                   -P "${CMAKE_CURRENT_LIST_DIR}/demos.cmake")
endif()
