tensor_add_suite(faults tensor_objects)
# With this clock every checkpoint of a watched call reports.
target_sources(test_faults PRIVATE progress/clock.cpp)
target_include_directories(test_faults PRIVATE "${PROJECT_BINARY_DIR}/src/generated")
target_compile_definitions(test_faults PRIVATE HEADER_FILE="${PROJECT_SOURCE_DIR}/include/tensor.h"
                                               EXAMPLES_FILE="${CMAKE_CURRENT_LIST_DIR}/examples.txt")

# injection.cpp stands between the library and these.
foreach(symbol malloc free mmap munmap pthread_create openat pread write fsync close renameat)
  target_link_options(test_faults PRIVATE LINKER:--wrap=${symbol})
endforeach()
