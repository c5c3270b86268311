file(GLOB sources CONFIGURE_DEPENDS bits/*.cpp)
add_executable(test_bits ${sources})
target_include_directories(test_bits PRIVATE .)
target_link_libraries(test_bits PRIVATE tensor)

# The shared library picks its kernels from what the C library says of the CPU, less `hidden`.
function(tensor_add_bits_test instruction_set hidden)
  add_test(NAME bits_${instruction_set}
           COMMAND test_bits "${CMAKE_CURRENT_SOURCE_DIR}/bits/golden.txt" ${instruction_set})
  set_tests_properties(bits_${instruction_set} PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=${hidden})
endfunction()

if(CMAKE_CROSSCOMPILING)
  # Only a recent glibc can hide features. tests/targets emulates an old CPU instead.
  add_test(NAME bits COMMAND test_bits "${CMAKE_CURRENT_SOURCE_DIR}/bits/golden.txt")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  tensor_add_bits_test(portable -AVX2)
  tensor_add_bits_test(avx2 -AVX512F)
  tensor_add_bits_test(avx512 "")
  set_tests_properties(bits_avx2 bits_avx512 PROPERTIES SKIP_RETURN_CODE 77)
else()
  tensor_add_bits_test(neon "")
endif()
