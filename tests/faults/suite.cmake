tensor_add_suite(faults tensor_objects)
# With this clock every checkpoint of a watched call reports.
target_sources(test_faults PRIVATE progress/clock.cpp)
target_compile_definitions(test_faults PRIVATE FIXTURES_FILE="${CMAKE_CURRENT_LIST_DIR}/fixtures.txt")

# linux/injection.cpp stands between the library and these.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  foreach(symbol malloc aligned_alloc free mmap munmap pthread_create openat pread write fsync close renameat)
    target_link_options(test_faults PRIVATE LINKER:-wrap,${symbol})
  endforeach()
endif()
