#!/usr/bin/env bash
# Fails unless a library and its header keep all that the baseline and the frozen header promise.
# Usage: compare.sh LIBRARY INCLUDE_FOLDER
library=$(realpath "$1") include=$(realpath "$2")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=tests/abi/describe.sh
source tests/abi/describe.sh

readonly BASELINE=tests/abi/baseline.xml
readonly FROZEN=tests/abi/frozen/tensor.h

# Cuts the two structs that may grow back to their sizes in the baseline. abidiff's own rule for
# appended members would also excuse any other change to a struct that has one.
without_appended_members() {
  awk -F"'" -v OFS="'" '
    /<class-decl name=.(tsr_api|tsr_context_options). size-in-bits=/ {
      if (FILENAME == ARGV[1]) size[$2] = $4 + 0
      else if ($4 + 0 > (end = size[$2])) $4 = end
    }
    FILENAME == ARGV[1] { next }
    /<\/class-decl>/ { end = 0 }
    /<data-member / && end && $4 + 0 >= end { appended = 1 }
    !appended
    /<\/data-member>/ { appended = 0 }' "$BASELINE" -
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

describe "$library" | without_appended_members >"$scratch/today.xml"
# With no types to compare, abidiff would compare the symbols alone, and pass.
grep -q "<class-decl name='tsr_api' size" "$scratch/today.xml" || die "$library has no debug information"
# What it calls harmless, such as a renamed member, breaks source code.
abidiff --no-default-suppression --no-added-syms --harmless --leaf-changes-only \
  "$BASELINE" "$scratch/today.xml" || die "the ABI has changed"

# abidiff sees no constant, since no signature mentions one, and overlooks `const`. The compiler
# checks both, by meeting the frozen values and prototypes after today's header.
"${CC:-cc}" -E -P "$FROZEN" | tr '\n' ' ' >"$scratch/frozen"
{
  echo '#include <tensor.h>'
  grep -oE '\bTSR_\w+ = [^,}]+' "$scratch/frozen" |
    sed -E 's/ = / == /; s/^TSR_API_VERSION ==/TSR_API_VERSION >=/; s/.*/_Static_assert(&, "&");/'
  grep -oE '(const )?\w+\*? tsr_\w+\([^)]*\);' "$scratch/frozen"
} | "${CC:-cc}" -x c -fsyntax-only -I "$include" - || die "a constant or a prototype has changed"
