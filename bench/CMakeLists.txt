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

# bench/packages/run builds this itself, for each C library. Here the linter learns how it compiles.
add_library(bench_packages OBJECT EXCLUDE_FROM_ALL packages/workloads.c)
target_include_directories(bench_packages PRIVATE ../include ../examples/c)
