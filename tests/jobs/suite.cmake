# The jobs in other languages are tested by their bindings' scripts.
if(TARGET crank-nicolson AND NOT CMAKE_CROSSCOMPILING)
  add_custom_target(test_jobs ALL DEPENDS crank-nicolson)
  add_test(NAME crank_nicolson_converges
           COMMAND "${CMAKE_CURRENT_LIST_DIR}/crank_nicolson.sh" $<TARGET_FILE:crank-nicolson>)
endif()
