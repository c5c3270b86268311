# Sets `expected` to the names that a shared library must export, sorted.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../src/capi/api_entries.inc" expected REGEX "^tsr_")
list(TRANSFORM expected REPLACE ",$" "")
list(APPEND expected tsr_get_api)
list(SORT expected)
