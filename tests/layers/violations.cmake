# Shows that both checks refuse what they should, on small trees in FOLDER.
cmake_minimum_required(VERSION 3.22)

# An empty `complaint` means that the script must pass.
function(expect complaint script)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN} -P "${CMAKE_CURRENT_LIST_DIR}/${script}"
                  RESULT_VARIABLE failed ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")
  if(complaint STREQUAL "" AND failed)
    message(SEND_ERROR "${script} refused a sound tree: ${said}")
  elseif(NOT complaint STREQUAL "" AND NOT (failed AND said MATCHES "${complaint}"))
    message(SEND_ERROR "${script} did not say '${complaint}': ${said}")
  endif()
endfunction()

function(including file header complaint)
  file(REMOVE_RECURSE "${FOLDER}")
  file(WRITE "${FOLDER}/${file}" "#include ${header}\n")
  expect("${complaint}" includes.cmake -D "SOURCES=${FOLDER}")
endfunction()

including(io/a.cpp <span> "")
including(io/a.cpp [["platform/platform.h"]] "")
including(platform/linux/a.cpp <unistd.h> "")
including(io/a.cpp <unistd.h> "io/a.cpp includes <unistd.h>")
including(io/a.cpp [["unistd.h"]] "io/a.cpp includes unistd.h")
including(runtime/a.h <thread> "runtime/a.h includes <thread>")
including(onednn/a.cpp <mutex> "onednn/a.cpp includes <mutex>")
including(platform/platform.h <pthread.h> "platform.h includes <pthread.h>")
including(io/a.cpp [["platform/linux/a.h"]] "for one system")
including(base/a.cpp [["platform/x86.h"]] "for one system")
including(platform/linux/a.cpp [["base/error.h"]] "not in its layer")
including(fft/a.cpp [["linalg/blas/a.h"]] "not in its layer")
including(fft/a.cpp [["fft/../io/a.h"]] "not in its layer")
including(misc/a.cpp <span> "in no layer")

function(calling name complaint)
  file(WRITE "${FOLDER}/a.c" "void ${name}(void); void caller(void) { ${name}(); }\n")
  execute_process(COMMAND "${CC}" -fno-builtin -c a.c WORKING_DIRECTORY "${FOLDER}" COMMAND_ERROR_IS_FATAL ANY)
  expect("${complaint}" calls.cmake -D "NM=${NM}" -D "OBJECTS=${FOLDER}/a.o")
endfunction()

calling(memcpy "")
calling(getpid "a.o calls getpid")
