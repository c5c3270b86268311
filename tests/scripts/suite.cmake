if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_test(NAME scripts_wait_for_apts_lock COMMAND "${CMAKE_CURRENT_LIST_DIR}/apt_lock.sh")
