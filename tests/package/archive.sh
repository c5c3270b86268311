#!/usr/bin/env bash
# archive.sh TARGET CHECKSUM unpacks the target's archive outside the checkout, inspects it, and builds a new
# project against it with CMake and with pkg-config. The programs then run, unless they are for macOS.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=scripts/toolchains.sh
source scripts/toolchains.sh
# shellcheck source=scripts/targets.sh
source scripts/targets.sh
target=$1 checksum=$2

readonly MOST_BYTES=10000000 JOB_PRINTS='2097152 1'
need_packages pkg-config llvm-22
need_target "$target"
[[ $target == macos-* ]] || need_runner "$target"

checkout=$PWD tools=$PWD/build/targets/$target/tools name=libtensor-$(project_version)-$target
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cp -r tests/package/deployed "$scratch/project"
cp -r examples/{c,cpp} "$scratch/project"
cd "$scratch"
cmake -E tar xf "$checkout/build/package/$name".*
prefix="$scratch/moved here"
mv "$name" "$prefix"

suffix='' c_flags=() options=()
case $target in
  linux-*) system=Linux library=$prefix/lib/libtensor.so.0 ;;
  windows-*) system=Windows library=$prefix/bin/tensor.dll suffix=.exe ;;
  macos-*)
    system=Darwin library=$prefix/lib/libtensor.0.dylib
    options=(-D CMAKE_PROJECT_INCLUDE="$checkout/cmake/MacosCrossLinking.cmake")
    ;;
esac
# Unlike GCC, zig links neither the C library dynamically nor an unwinder unless it is asked.
[[ $target != linux-musl-* ]] || c_flags=(-dynamic -lunwind)

# refuse COMPLAINT PATTERN fails if a line of standard input does not match, or if there is none.
refuse() {
  local lines
  lines=$(cat)
  [[ -n $lines ]] || die "$target: found nothing to check for: $1"
  ! grep -vE "$2" <<<"$lines" || die "$target: $1"
}

inspect() {
  local api allowed
  (($(stat --dereference --format=%s "$library") < MOST_BYTES)) || die "$target: the library is too large"
  grep -qE '^  Highway [0-9]+\.' "$prefix/share/doc/libtensor/THIRD-PARTY-NOTICES" || die "$target: no notices"
  ! grep -rlF -e "$checkout/" -e "$TOOLCHAINS" "$prefix" || die "$target: those files name a folder of this machine"

  llvm-nm-22 --extern-only --defined-only --format=just-symbols --quiet "$prefix/lib/libtensor_static.a" |
    refuse "the static library shows those symbols" '^(_?tsr_|libtensor\.|$)|:$'
  api=$(($(grep -c '^tsr_' "$checkout/src/capi/api_entries.inc") + 1))
  case $system in
    Linux)
      llvm-nm-22 --dynamic --defined-only --format=just-symbols "$library" >exports
      allowed='^(lib(c|m|dl|pthread)\.so|ld-linux)'
      ! readelf --dynamic "$library" | grep -E 'R(UN)?PATH' || die "$target: the library has a run path"
      ! readelf --version-info "$library" | grep -E 'GLIBC_2\.(1[89]|[2-9][0-9])' || die "$target: those are too recent"
      ;;
    Windows)
      llvm-readobj-22 --coff-exports "$library" | sed -n 's/^ *Name: //p' >exports
      allowed='^(api-ms-win-|KERNEL32|ADVAPI32|ntdll)'
      ;;
    Darwin)
      llvm-nm-22 --extern-only --defined-only --format=just-symbols "$library" >exports
      allowed='^(/usr/lib/libSystem|@rpath/libtensor)'
      ;;
  esac
  refuse "the library exports those" '^_?tsr_' <exports
  (($(wc -l <exports) == api)) || die "$target: the library lacks some of the API"
  llvm-readobj-22 --needed-libs "$library" | sed -n 's/^  //p' | refuse "the library needs those" "$allowed"
}

# expect LAST_LINE PROGRAM [ARGUMENT...]
expect() {
  [[ $system != Darwin ]] || return 0
  local printed
  printed=$(LD_LIBRARY_PATH=$prefix/lib WINEPATH=$prefix/bin "$tools/run" "$2$suffix" "${@:3}" | tr -d '\r')
  [[ ${printed##*$'\n'} == "$1" ]] || die "$target: $2 printed: $printed"
}

with_cmake() {
  cmake -S project -B built -G Ninja --log-level=WARNING -D CMAKE_PREFIX_PATH="$prefix" \
    -D CMAKE_SYSTEM_NAME="$system" -D CMAKE_C_COMPILER="$tools/cc" -D CMAKE_CXX_COMPILER="$tools/c++" \
    -D CMAKE_EXE_LINKER_FLAGS="${c_flags[*]}" "${options[@]}" >/dev/null
  cmake --build built >built.log || die "$target: $(cat built.log)"
  expect "$checksum" built/loading "$library"
  for kind in tensor static; do
    expect "$JOB_PRINTS" "built/c_$kind"
    expect "$checksum" "built/cpp_$kind"
  done
}

# with_pkg_config PACKAGE COMPILER [FLAG...]
with_pkg_config() {
  local flags
  # Without -r, read undoes the escapes that pkg-config puts before spaces in paths.
  # shellcheck disable=SC2162
  read -a flags < <(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs "$1")
  "$2" project/job.c "${flags[@]}" "${@:3}" -o "job$suffix"
}

inspect
with_cmake
for package in libtensor libtensor-static; do
  with_pkg_config "$package" "$tools/cc" "${c_flags[@]}"
  expect "$JOB_PRINTS" ./job
done

if [[ $target == linux-x86_64 ]]; then
  # Today's compiler and C library, with no warning from the linker.
  with_pkg_config libtensor-static cc -static -Wl,--fatal-warnings
  expect "$JOB_PRINTS" ./job
  # The module loads where its own needs are met.
  cc "$checkout/tests/package/consumer/consumer.c" -I "$prefix/include" "$library" -o consumer
  [[ $(LD_LIBRARY_PATH=$prefix/lib ./consumer) == *" 42 onednn "* ]] || die "$target: oneDNN was not used"
fi
echo "ok      $target: $([[ $system == Darwin ]] && echo linked || echo "$checksum")"
