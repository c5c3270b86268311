#!/usr/bin/env bash
# Compiles the first program of docs/start/c.md as that page says, and compares what it prints.
# Usage: first_program.sh PAGE PKG_CONFIG_PATH COMPILER [FLAG...]
set -euo pipefail
page=$1
export PKG_CONFIG_PATH=$2
shift 2

first_block() {
  awk -v fence='```' -v language="$1" \
    'inside && $0 == fence { exit } inside; $0 == fence language { inside = 1 }' "$page"
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
first_block c >"$folder/first.c"
# Without -r, read undoes the escapes that pkg-config puts before spaces in paths.
# shellcheck disable=SC2162
read -a flags < <(pkg-config --cflags --libs libtensor)
"$@" -std=c99 -Wall -Wextra -Wpedantic -Werror "$folder/first.c" "${flags[@]}" -o "$folder/first"
"$folder/first" | diff <(first_block text) -
