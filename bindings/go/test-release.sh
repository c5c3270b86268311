#!/usr/bin/env bash
# Tests the release in a folder on every system that can run here. `run test-release` calls this.
# shellcheck disable=SC2030,SC2031 # the subshells keep each target's settings apart
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=scripts/toolchains.sh
source scripts/toolchains.sh
# shellcheck source=scripts/targets.sh
source scripts/targets.sh
# shellcheck source=bindings/go/project.sh
source bindings/go/project.sh

# Points Go at a target. Call it in a subshell.
aim_at() {
  need_target "$1"
  tools=$PWD/build/targets/$1/tools
  export CC=$tools/cc GOOS=${1%%-*} GOARCH=amd64
  [[ $1 != macos-* ]] || GOOS=darwin
  [[ $1 != *-aarch64 ]] || GOARCH=arm64
}

in_empty_root_under_qemu() {
  cp /usr/bin/qemu-aarch64-static "$1"
  in_empty_root "$1" qemu-aarch64-static "/$2"
}

under_wine() { env --chdir "$1" "$tools/run" "./$2.exe" "${@:3}"; }

# check_build RUNNER BUILD [WHETHER_ONEDNN_RUNS]
check_build() {
  local printed
  check_programs "$@"
  printed=$("$1" "$scratch/$2" demo) || die "$2: the demo failed"
  [[ ${printed##*$'\n'} == "$checksum" ]] || die "$2: the demo's ${printed##*$'\n'} differs from the C demo's"
  echo "ok      $2, ${1//_/ }: $checksum"
}

# build_fails_with TEXT [FLAG...]
build_fails_with() {
  local said
  if said=$(go -C "$scratch/project" build -o /dev/null "${@:2}" ./manual 2>&1) || [[ $said != *"$1"* ]]; then
    die "the build should have failed with \"$1\": $said"
  fi
  echo "ok      a build fails with \"$1\""
}

test_refusals() {
  CGO_ENABLED=0 build_fails_with "libtensor needs cgo"
  CGO_ENABLED=0 GOOS=freebsd GOARCH=amd64 build_fails_with "no native library for freebsd/amd64"
  build_fails_with "build without -tags musl" -tags musl
}

test_default() {
  local needed
  go -C "$scratch/project" mod vendor
  build_project vendored
  rm -r "$scratch/project/vendor"
  needed=$(readelf --dynamic "$scratch/vendored/demo" | grep NEEDED)
  ! grep -vE '\[(lib(c|m|pthread)\.so|ld-linux)' <<<"$needed" || die "a program needs more than the C library"
  check_build in_own_folder vendored
}

# The targets' own compilers have the oldest glibc, and a user's has a later one.
test_static() {
  build_project static -tags "$STATIC_TAGS"
  check_build in_empty_root static
}

test_shared() (
  export LD_LIBRARY_PATH=$PWD/build/targets/linux-x86_64/root/lib
  PKG_CONFIG_PATH=$LD_LIBRARY_PATH/pkgconfig build_project shared -tags tensor_shared
  check_build in_own_folder shared true
)

test_linux() (
  local tags=$STATIC_TAGS runner=in_empty_root
  aim_at "$1"
  [[ $1 != *-aarch64 ]] || runner=in_empty_root_under_qemu
  if [[ $1 == *-musl-* ]]; then
    export CGO_LDFLAGS=-lunwind
    build_fails_with "build with -tags musl"
    tags+=,musl
  fi
  build_project "$1" -tags "$tags"
  check_build "$runner" "$1"
)

test_windows() (
  aim_at windows-x86_64
  need_runner windows-x86_64
  "$CC" -shared bindings/go/testdata/windows/process_prng.c -ladvapi32 -o "$scratch/bcryptprimitives.dll"
  cp "$scratch/bcryptprimitives.dll" "$WINE_PREFIX/drive_c/windows/system32"
  build_project windows-zig
  check_build under_wine windows-zig

  CC=x86_64-w64-mingw32-gcc
  build_project windows-gcc
  check_build under_wine windows-gcc
  go -C "$module" test -c -o "$scratch/tests.exe"
  under_wine "$scratch" tests -test.skip "$NEEDS_GO"
)

test_arm64() (
  aim_at linux-aarch64
  go -C "$module" test -c -tags "$STATIC_TAGS" -o "$scratch/tests"
  qemu-aarch64-static "$scratch/tests" -test.short -test.skip "$NEEDS_GO"
)

# Go names two libraries of Apple's SDK, which zig lacks and these programs do not call, so empty ones
# stand in. Without -w, Go would also run Apple's dsymutil.
link_for_macos() (
  local sdk=$scratch/sdk-$1
  aim_at "$1"
  mkdir -p "$sdk/CoreFoundation.framework"
  touch "$sdk/empty.c"
  "$CC" -shared "$sdk/empty.c" -o "$sdk/libresolv.dylib"
  cp "$sdk/libresolv.dylib" "$sdk/CoreFoundation.framework/CoreFoundation"
  export CGO_LDFLAGS="-L$sdk -F$sdk"
  build_project "$1" -ldflags=-w
  go -C "$module" vet .
  echo "ok      $1 links"
)

readonly NEEDS_GO=TestEveryFrozenSignatureIsKept

need_packages pkg-config qemu-user-static gcc-mingw-w64-x86-64-win32
unset PKG_CONFIG_PATH
checksum=$(scripts/demo c | tail -n 1 | grep '^checksum: ')
make_scratch
tar --extract --file "$1"/libtensor-go-*.tar.gz --directory "$scratch"
module=$(echo "$scratch"/libtensor-go-*)
make_project "$module"
mkdir "$scratch/project/demo"
cp examples/go/main.go "$scratch/project/demo"

test_refusals
test_default
test_static
test_shared

# The binding's tests join the unpacked module, with DLPack's header, which a cross compiler would not find.
cp -r bindings/go/{*_test.go,testdata} "$module"
cp -r /usr/include/dlpack "$module/testdata/foreign"
for target in "${TARGETS[@]}"; do
  say "Checking Go on $target"
  case $target in
    linux-*) test_linux "$target" ;;
    windows-*) test_windows ;;
    macos-*) link_for_macos "$target" ;;
  esac
done
say "Running the binding's tests on Arm64"
test_arm64
