# test_harness gives a program <criterion/criterion.h> and its main function.

tensor_test_sources(sources .)
add_library(stand_in_harness STATIC ${sources})
target_compile_features(stand_in_harness PRIVATE c_std_11)
target_include_directories(stand_in_harness PRIVATE .)
target_include_directories(stand_in_harness SYSTEM INTERFACE .)
# Its macros may be given no optional arguments, which C allows only from C23 on.
target_compile_options(stand_in_harness INTERFACE $<$<COMPILE_LANGUAGE:C>:-Wno-pedantic>)
# Windows' own printf knows no long double of 80 bits.
target_compile_definitions(stand_in_harness PRIVATE $<$<PLATFORM_ID:Windows>:__USE_MINGW_ANSI_STDIO=1>)

add_library(test_harness INTERFACE)
if(CMAKE_CROSSCOMPILING)
  target_link_libraries(test_harness INTERFACE stand_in_harness)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(Criterion REQUIRED IMPORTED_TARGET GLOBAL criterion)
  target_link_libraries(test_harness INTERFACE PkgConfig::Criterion)
endif()

add_executable(harness_cases check/cases.c check/exceptions.cpp)
target_link_libraries(harness_cases PRIVATE stand_in_harness)
add_test(NAME the_stand_in_harness_fails_when_it_should
         COMMAND "${CMAKE_COMMAND}" -D "PROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:harness_cases>"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/check/verdicts.cmake")
