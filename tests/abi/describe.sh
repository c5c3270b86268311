# shellcheck shell=bash

# A library's ABI as XML, without anything that differs between machines.
describe() {
  abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
    --short-locs --no-parameter-names --drop-undefined-syms --type-id-style hash "$1"
}
