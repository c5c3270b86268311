# The demo loads the library with dlopen, so it needs the header alone.
add_executable(demo c/demo.c c/support.c)
target_include_directories(demo PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(demo PRIVATE ${CMAKE_DL_LIBS} m)

add_executable(crank-nicolson c/crank_nicolson.c)
target_link_libraries(crank-nicolson PRIVATE tensor m)

add_subdirectory(cpp)
