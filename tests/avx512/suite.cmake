if(CMAKE_CROSSCOMPILING)
  return()
endif()

option(TENSOR_EMULATE_AVX512 "Run the AVX-512 kernels on any CPU that has AVX2 (needs Clang 22)" OFF)

# Defined in every build, so that the linter knows how it compiles.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_library(avx512_instructions OBJECT EXCLUDE_FROM_ALL avx512/instructions.cpp)
  target_include_directories(avx512_instructions PRIVATE "${PROJECT_SOURCE_DIR}/src")
  # So that it takes vectors as the kernels pass them.
  target_compile_options(avx512_instructions PRIVATE -mavx512bw -mf16c)
endif()

if(TENSOR_EMULATE_AVX512 AND TARGET avx512_instructions)
  set_property(TARGET tensor_objects avx512_instructions PROPERTY CXX_COMPILER_LAUNCHER
               "${CMAKE_CURRENT_LIST_DIR}/compile" "${CMAKE_CXX_COMPILER}" ${CMAKE_CXX_COMPILER_LAUNCHER})
  target_link_libraries(tensor_objects INTERFACE $<TARGET_OBJECTS:avx512_instructions>)
  add_dependencies(tensor_objects avx512_instructions)
  target_link_options(tensor_objects INTERFACE LINKER:--wrap=_ZN6tensor8platform12cpu_featuresEv)
endif()
