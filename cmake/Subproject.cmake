# Keeps a parent project's settings from making the library slow or wrong. Nothing here reaches the parent.

# Without a build type nothing would be optimised. A level in the parent's own flags comes later, and wins.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_RELEASE} ")
endif()

# Fast math loses NaN and the same bits. Given to the linker, it also makes the whole host flush denormals,
# and no later flag takes all of -Ofast back.
function(tensor_drop_fast_math variable)
  string(REPLACE -Ofast -O3 flags "${${variable}}")
  string(REGEX REPLACE "-f(fast-math|unsafe-math-optimizations|finite-math-only|associative-math|reciprocal-math|no-signed-zeros)"
         "" flags "${flags}")
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

tensor_drop_fast_math(CMAKE_CXX_FLAGS)
tensor_drop_fast_math(CMAKE_SHARED_LINKER_FLAGS)
tensor_drop_fast_math(CMAKE_MODULE_LINKER_FLAGS)
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  tensor_drop_fast_math(CMAKE_CXX_FLAGS_${configuration})
endforeach()
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(inherited ${property})
  tensor_drop_fast_math(inherited)
  set_property(DIRECTORY PROPERTY ${property} "${inherited}")
endforeach()

# Each kernel file includes itself once for every instruction set.
set(CMAKE_UNITY_BUILD OFF)
