# Programs that time the library alone. Those that need a peer are built by scripts/bench.
find_package(benchmark REQUIRED)

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE tensor benchmark::benchmark_main ${CMAKE_DL_LIBS})
endforeach()
