# shellcheck shell=bash
# A new project outside the checkout, for the tests of packages. Its programs are `manual`, which is
# docs/start/go.md, and `deployed`.

# shellcheck disable=SC2034
readonly STATIC_TAGS=tensor_static,netgo,osusergo

make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Prints the Go blocks of docs/start/go.md as one program. The first is whole, and the rest run after it.
documented_program() {
  awk '
    /^```go$/ { inside = 1; if (blocks++) print "func block" blocks "() {"; next }
    /^```$/ && inside { inside = 0; if (blocks > 1) print "}"; next }
    inside { sub(/^import \(/, "import (\"context\"; \"errors\""); sub(/^func main/, "func block1"); print }
    END { print "func main() {"; for (i = 1; i <= blocks; ++i) print "block" i "()"; print "}" }' docs/start/go.md
}

# make_project MODULE_FOLDER
make_project() {
  mkdir -p "$scratch/project/manual"
  documented_program >"$scratch/project/manual/main.go"
  cp -r bindings/go/testdata/deployed "$scratch/project"
  go -C "$scratch/project" mod init first 2>/dev/null
  go -C "$scratch/project" mod edit -require libtensor/tensor@v0.0.0 -replace "libtensor/tensor=$1"
}

# build_project BUILD [FLAG...] puts the programs in $scratch/BUILD. A warning is a failure.
build_project() {
  local said
  said=$(GOPROXY=off go -C "$scratch/project" build -o "$scratch/$1/" "${@:2}" ./... 2>&1) || die "building $1: $said"
  [[ -z $said ]] || die "building $1: $said"
}

# Each runner takes FOLDER PROGRAM.
in_own_folder() { env --chdir "$1" "./$2"; }
in_empty_root() { env --ignore-environment "$(command -v unshare)" --map-root-user --root "$1" "/$2" "${@:3}"; }

# check_programs RUNNER BUILD [WHETHER_ONEDNN_RUNS]
check_programs() {
  local printed
  printed=$("$1" "$scratch/$2" manual) || die "$2: docs/start/go.md failed"
  diff <(sed -n 's|.*// prints ||p' docs/start/go.md) - <<<"$printed" || die "$2: docs/start/go.md does not print what it says"
  printed=$("$1" "$scratch/$2" deployed) || die "$2: testdata/deployed failed"
  [[ $printed == "oneDNN: ${3:-false}" ]] || die "$2: testdata/deployed printed $printed"
}
