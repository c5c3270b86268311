find_package(benchmark REQUIRED)

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE tensor benchmark::benchmark_main ${CMAKE_DL_LIBS})
endforeach()

# Only as a rival: nothing else in the project uses LAPACK.
find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  target_link_libraries(bench_solvers PRIVATE LAPACK::LAPACK)
  target_compile_definitions(bench_solvers PRIVATE BENCH_HAS_LAPACK=1)
endif()
