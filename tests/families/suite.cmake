if(CMAKE_CROSSCOMPILING)
  return()
endif()

# TENSOR_FAMILY builds only as much of the library as one family and its tests need.

# The parts that can be left out, as the starts of paths within src/.
set(part_ops "ops/(arrange/|index/|sort/|bincount|cumulative)|kernels/(index|sort|sparse)/|capi/(arrange|reduce)")
set(part_random "(kernels/)?random/|capi/random")
set(part_fusion "fusion/|capi/fusion")
set(part_fft "(kernels/)?fft/|capi/fft")
set(part_linalg "(kernels/)?linalg/|capi/(banded|decompositions|dense|factor|linalg|matmul)")
set(part_sparse "sparse/|capi/sparse")
set(part_io "io/|capi/(dlpack|io)")

set(families kernels iter ops random fusion fft linalg sparse io)
set(parts_of_iter random fusion ops)
set(parts_of_ops ops fusion sparse io)
set(parts_of_random random)
set(parts_of_fusion fusion ops)
set(parts_of_fft fft)
set(parts_of_linalg linalg ops)
set(parts_of_sparse sparse ops)
set(parts_of_io io sparse ops)

function(parts_left_out family result)
  set(left_out capi/api)  # the table of functions needs every part
  foreach(part ops random fusion fft linalg sparse io)
    if(NOT part IN_LIST parts_of_${family})
      list(APPEND left_out "${part_${part}}")
    endif()
  endforeach()
  set(${result} ${left_out} PARENT_SCOPE)
endfunction()

set(TENSOR_FAMILY "" CACHE STRING "Build only what one of these needs: ${families}")
if(TENSOR_FAMILY IN_LIST families)
  get_target_property(sources tensor_objects SOURCES)
  parts_left_out(${TENSOR_FAMILY} patterns)
  foreach(pattern IN LISTS patterns)
    list(FILTER sources EXCLUDE REGEX "/src/(${pattern})")
  endforeach()
  set_property(TARGET tensor_objects PROPERTY SOURCES ${sources})

  # The general kernels take longest to compile, and only set up the operands of other families.
  if(NOT TENSOR_FAMILY MATCHES "^(kernels|iter|ops)$")
    list(FILTER sources INCLUDE REGEX "/src/kernels/")
    list(FILTER sources EXCLUDE REGEX "/src/kernels/${TENSOR_FAMILY}[/.]")
    set_property(SOURCE ${sources} TARGET_DIRECTORY tensor_objects PROPERTY COMPILE_DEFINITIONS TENSOR_WITHOUT_AVX2)
  endif()
elseif(TENSOR_FAMILY)
  message(FATAL_ERROR "TENSOR_FAMILY is ${TENSOR_FAMILY}; it must be one of ${families}")
elseif(NOT TENSOR_SANITIZERS AND NOT TENSOR_EMULATE_AVX512)
  # Linking each suite with its parts alone keeps the lists above true.
  foreach(family IN LISTS families)
    set(objects "$<FILTER:$<TARGET_OBJECTS:tensor_objects>;$<TARGET_OBJECTS:test_${family}>,INCLUDE,\\.o$>")
    parts_left_out(${family} patterns)
    foreach(pattern IN LISTS patterns)
      set(objects "$<FILTER:${objects},EXCLUDE,tensor_objects.dir/(\\./)?(${pattern})>")
    endforeach()
    add_test(NAME ${family}_links_alone COMMAND_EXPAND_LISTS
             COMMAND "${CMAKE_CXX_COMPILER}" "${objects}" $<TARGET_FILE:test_support> ${Criterion_LDFLAGS} -lz
                     -o "${CMAKE_CURRENT_BINARY_DIR}/${family}_alone")
  endforeach()
endif()
