find_package(Highway 1.0.3 REQUIRED)
find_package(BoostHeaders 1.74 REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/(onednn/module|platform(/[a-z]+)?)/[^/]*$")
include(platform/sources.cmake)
list(APPEND sources ${platform_sources})

# Tests link these objects directly, to reach every instruction set and the private layers.
add_library(tensor_objects OBJECT ${sources})
target_include_directories(tensor_objects PUBLIC "${PROJECT_SOURCE_DIR}/include" .)
target_compile_definitions(tensor_objects PRIVATE TENSOR_VERSION="${PROJECT_VERSION}")
if(NOT TENSOR_AVX2)
  target_compile_definitions(tensor_objects PRIVATE TENSOR_WITHOUT_AVX2)
elseif(NOT TENSOR_AVX512)
  target_compile_definitions(tensor_objects PRIVATE TENSOR_WITHOUT_AVX512)
endif()
target_link_libraries(tensor_objects PRIVATE Highway::headers BoostHeaders::headers
                      PUBLIC ZLIB::ZLIB ${system_libraries} ${CMAKE_DL_LIBS})
target_precompile_headers(tensor_objects PRIVATE ${TENSOR_PRECOMPILED_HEADERS})

# These layers loop over a few axes, where vector code and calls to memmove only add latency.
set(front_end ${sources})
list(FILTER front_end INCLUDE REGEX "/src/((capi|core|iter|ops)/[^/]*|(kernels/)?linalg/.*(matmul|small)\\.cpp)$")
set_source_files_properties(${front_end} PROPERTIES COMPILE_OPTIONS
  "-fno-tree-vectorize;$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>")

# The decompositions exist for four dtypes, and their long loops are in kernels. So the files that
# run once for each matrix are made small, and those that run at each step are not unrolled.
set(each_matrix ${sources})
list(FILTER each_matrix INCLUDE REGEX "/src/(capi/decompositions|linalg/(svd/.*|qr/(qr|geqrs|sides)|eigh/(dense|banded|heevd)|eig/hseqr))\\.cpp$")
set(each_step ${sources})
list(FILTER each_step INCLUDE REGEX "/src/linalg/(workspace|qr|eig|eigh/divide|functions)[/_]")
set_source_files_properties(${each_step} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
set_source_files_properties(${each_matrix} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
set_source_files_properties(${each_step} ${each_matrix} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# GCC 12's vectoriser fuses the multiplies and adds of complex products, whatever it is told.
set_source_files_properties(kernels/elementwise/complex_functions.cpp kernels/elementwise/complex_repair.cpp
                            PROPERTIES COMPILE_FLAGS -fno-tree-vectorize)

# Watching every inlined vector's scope and every pointer's arithmetic would make the kernels several
# times slower to compile. AddressSanitizer still sees each access.
if(TENSOR_SANITIZERS MATCHES address)
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "/src/kernels/")
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
    "-fno-sanitize-address-use-after-scope;-fno-sanitize=alignment,bounds,null,object-size,pointer-overflow,vptr")
endif()

# The table's type holds every signature, so this file's debug information is all that abidiff needs.
set_source_files_properties(capi/api.cpp PROPERTIES COMPILE_OPTIONS -g SKIP_PRECOMPILE_HEADERS ON)

include(SharedLibrary)
include(StaticLibrary)

# Lets pkg-config find the libraries where they were built.
include(PkgConfigFiles)
tensor_write_pkg_config("${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pkgconfig" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
                        "${PROJECT_SOURCE_DIR}/include" [[ -Wl,-rpath,${libdir}]])

# On Arm64, oneDNN writes a perf map to /tmp unless we change a setting that the host shares.
if(TENSOR_ONEDNN AND TENSOR_HAS_GLIBC AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(OneDnn)
  if(OneDnn_FOUND)
    add_subdirectory(onednn/module)
  endif()
endif()
