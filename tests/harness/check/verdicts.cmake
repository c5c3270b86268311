# Runs the cases beside this file with the command in PROGRAM, and checks what the runner says.

function(expect filter expected_status)
  # Wine's services would hold a pipe open for seconds.
  execute_process(COMMAND ${PROGRAM} --filter "${filter}" RESULT_VARIABLE status OUTPUT_FILE said.txt ERROR_FILE said.txt)
  file(READ said.txt said)
  foreach(pattern IN LISTS ARGN)
    if(NOT status STREQUAL expected_status OR NOT said MATCHES "${pattern}")
      message(FATAL_ERROR "${filter} should give ${expected_status} and \"${pattern}\", but gave ${status}:\n${said}")
    endif()
  endforeach()
endfunction()

expect(apart/* 0 "2 passed, 0 skipped, 0 failed")
expect(passing/* 0 "2 passed, 2 skipped, 0 failed" "for 2 reasons")
expect(enclosed/* 1 "1 passed, 0 skipped, 1 failed" "suite.test.body.test.suite" "\n.test.suite FAILED enclosed/failing")
expect(failing/* 1 "0 passed, 0 skipped, 4 failed" "cases.c:[0-9]+: failed: changes == 1. it is 0"
       "FAILED failing/assertion" "it went on")
expect(crashing/* 1 "0 passed, 0 skipped, 5 failed" "CRASHED crashing/access" "CRASHED crashing/exit")
expect(hanging/* 1 "0 passed, 0 skipped, 2 failed" "TIMED OUT hanging/own_limit" "TIMED OUT hanging/suites_limit")
expect(refusing/* 1 "0 passed, 0 skipped, 15 failed")
string(REPEAT "[^\n]*: failed: [^\n]*\n" 11 lines)
expect(expecting/* 1 "^${lines}FAILED")

expect(*t/*c*d 0 "1 passed, 0 skipped, 0 failed")
expect(apart 1 "no test ran")
expect(passing/skipped 1 "no test ran")
