# Writes the archive OUTPUT, with OBJECTS and what they need of ARCHIVES. Of their symbols, only the API's
# can be seen from outside, or clash with a program's.
cmake_minimum_required(VERSION 3.22)

set(work "${OUTPUT}.work")
file(REMOVE_RECURSE "${work}")
file(MAKE_DIRECTORY "${work}")
macro(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${work}" COMMAND_ERROR_IS_FATAL ANY)
endmacro()

if(SYSTEM STREQUAL Linux)
  # The table of functions reaches all that is needed. Groups are dissolved, or a program's would replace ours.
  run("${LD}" -r --force-group-allocation --gc-sections --strip-debug -u tsr_get_api ${OBJECTS}
      --start-group ${ARCHIVES} --end-group -o tensor.o)
  # Only once it is weak can a unique symbol be made local.
  run("${OBJCOPY}" --wildcard --weaken-symbol=_Z* tensor.o)
  run("${OBJCOPY}" --wildcard --keep-global-symbol=tsr_* tensor.o)
  run("${OBJCOPY}" --strip-unneeded tensor.o)
  run("${AR}" rcsD all.a tensor.o)
else()
  # No linker at hand joins objects of the other formats, so their symbols get a prefix.
  string(TOLOWER "${SYSTEM}" format)
  string(REPLACE windows gnu format "${format}")
  # Members are unpacked to lose the folders in their names.
  foreach(archive IN LISTS ARCHIVES)
    cmake_path(GET archive STEM name)
    run("${AR}" x --output=${name} "${archive}")
  endforeach()
  file(GLOB members "${work}/*/*")
  run("${AR}" qcs --format=${format} all.a ${OBJECTS} ${members})
  run("${NM}" --extern-only --defined-only --format=just-symbols all.a OUTPUT_FILE defined.txt)
  file(STRINGS "${work}/defined.txt" symbols REGEX "[^:]$")
  list(REMOVE_DUPLICATES symbols)
  list(FILTER symbols EXCLUDE REGEX "^_?tsr_")
  list(TRANSFORM symbols REPLACE ".+" "\\0 libtensor.\\0\n")
  # GNU ld does not follow a weak COFF symbol, such as operator new, to its default, so that takes its name.
  list(TRANSFORM symbols REPLACE " libtensor\\.\\.weak\\.([^.]+)\\.[^\n]*" " libtensor.\\1")
  file(WRITE "${work}/names.txt" ${symbols})
  # That section holds symbols by number, and they are numbered anew.
  run("${OBJCOPY}" --strip-debug --remove-section=.llvm_addrsig --redefine-syms=names.txt all.a)
endif()

file(RENAME "${work}/all.a" "${OUTPUT}")
file(REMOVE_RECURSE "${work}")
