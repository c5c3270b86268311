#!/usr/bin/env bash
# Shows that compare.sh passes additions and fails all else, on stand-ins for the library that are
# built from edited copies of the frozen header.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect VERDICT SED_SCRIPT: the verdict is "compatible", or words from the complaint.
expect() {
  local verdict=compatible
  sed -E "$2" tests/abi/frozen/tensor.h >"$scratch/tensor.h"
  ! cmp -s tests/abi/frozen/tensor.h "$scratch/tensor.h" || die "this edits nothing: $2"
  sed -nE '/^typedef|tsr_get_api/d; s/^[a-z].* (tsr_\w+)\(.*/.globl \1; .type \1, %function; \1: nop/p' \
    "$scratch/tensor.h" >"$scratch/functions.s"
  printf '#include "%s"\nconst tsr_api* tsr_get_api(uint32_t) { return {}; }\n' "$scratch/tensor.h" |
    "${CXX:-c++}" -g -shared -Wl,-soname,libtensor.so.0,-z,noexecstack -nostdlib \
      "$scratch/functions.s" -x c++ - -o "$scratch/library.so"
  tests/abi/compare.sh "$scratch/library.so" "$scratch" >"$scratch/report" 2>&1 || verdict=$(<"$scratch/report")
  [[ $verdict == *"$1"* && ($1 != compatible || $verdict == compatible) ]] ||
    die "expected \"$1\" after $2, but got: $verdict"
}

# Every breaking change comes with these, which must not hide it.
readonly ADDITIONS='
  s/^\} tsr_api;/  void (*later)(void);\n&\nvoid tsr_later(void);/
  s/^\} tsr_context_options;/  void* later;\n&/
  s/TSR_API_VERSION = /TSR_LATER = 1, &1 + /
'
expect compatible "$ADDITIONS"

expect select "$ADDITIONS"'/select\)?\(.*int64_t index/s/int64_t index/int32_t index/'
expect tsr_describe "$ADDITIONS"'s/const (tsr_tensor\* x, tsr_description)/\1/'
expect imag "$ADDITIONS"'/\(\*real\)/{h;d}; /\(\*imag\)/G'
expect tsr_sort "$ADDITIONS"'s/ tsr_sort\(/ tsr_sorted(/'
expect "TSR_LOG == 5" "$ADDITIONS"'s/TSR_LOG = 5/TSR_LOG = 99/'
expect TSR_UPPER "$ADDITIONS"'s/TSR_UPPER = 1, //'
expect threads "$ADDITIONS"'s/^  int32_t threads;/  int64_t inserted;&/'
expect tsr_description "$ADDITIONS"'s/^\} tsr_description;/  void* later;\n&/'
expect tsr_deleter "$ADDITIONS"'s/\(\*tsr_deleter\)\(void\* owner/&, int more/'
