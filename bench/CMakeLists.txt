# Programs that time the library alone. Those that need a peer are built by scripts/bench.
find_package(benchmark REQUIRED)

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE tensor benchmark::benchmark_main ${CMAKE_DL_LIBS})
endforeach()

# It links the objects, since only the inside of the library can choose a route.
file(GLOB route_rows CONFIGURE_DEPENDS routes/*.cpp)
add_executable(bench_routes ${route_rows})
target_compile_options(bench_routes PRIVATE -O1)
target_link_libraries(bench_routes PRIVATE tensor_objects)
