# shellcheck shell=bash
# The cross compilers, for targets.sh. Each target's tools/ gets programs, runtime/ with the archives of its
# C++ runtime, and their licenses/.

readonly ZIG_VERSION=0.15.2

conda_platform() {
  case $1 in
    linux-*x86_64) echo linux-64 ;;
    linux-*aarch64) echo linux-aarch64 ;;
    macos-x86_64) echo osx-64 ;;
    macos-aarch64) echo osx-arm64 ;;
  esac
}

# Installs GCC and glibc 2.17 for a Linux target's processor, names its binutils and licences, and sets `gcc` to
# the start of its programs' paths.
need_gcc() {
  local processor=${1##*-} licenses=build/targets/$1/tools/licenses platform tool version=14
  platform=$(conda_platform "$1")
  # Later ones unroll more, which takes this library past 10 MB.
  [[ $processor != x86_64 ]] || version=12
  need_conda "gcc-$processor" "gxx_impl_$platform=$version" "sysroot_$platform=2.17"
  gcc=$TOOLCHAINS/gcc-$processor/bin/$processor-conda-linux-gnu-
  for tool in ar ranlib ld nm objcopy readelf strip; do write_tool "$1" "$tool" "$gcc$tool"; done
  mkdir -p "$licenses"
  ln -sf "$TOOLCHAINS/gcc-$processor/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" "$licenses/GCC-exception-3.1"
  ln -sf /usr/share/common-licenses/GPL-3 "$licenses"
}

# The kernels were tuned with GCC, so it builds every target that it can.
need_gcc_for() {
  local tools=$PWD/build/targets/$1/tools gcc
  need_gcc "$1"
  # conda-forge's own specs would put its folder in every run path.
  sed 's/%{!static:-rpath [^}]*}//' "$("${gcc}gcc" -print-file-name=specs)" >"$tools/specs.$$"
  mv "$tools/specs.$$" "$tools/specs"
  write_tool "$1" cc "${gcc}gcc" -specs="$tools/specs" -static-libgcc
  write_tool "$1" c++ "${gcc}g++" -specs="$tools/specs" -static-libgcc -static-libstdc++
  mkdir -p "$tools/runtime"
  ln -sf "$("${gcc}g++" -print-file-name=libstdc++.a)" "$tools/runtime"
}

# Sets `zig` to its folder.
need_zig() {
  local prefix=$TOOLCHAINS/zig-$ZIG_VERSION
  zig=$prefix/ziglang
  # The linter and the tests may ask at once.
  flock 9
  [[ ! -e $prefix/.installed ]] || return 0
  python3 -m pip --version &>/dev/null || need_packages python3-pip
  say "Installing with pip into $prefix: ziglang==$ZIG_VERSION"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-compile --upgrade \
    --target "$prefix" "ziglang==$ZIG_VERSION" >&2 || skip "pip could not supply zig"
  touch "$prefix/.installed"
} 9<scripts/compilers.sh

# zig compiles its runtime on first use, and only the linker's command line says where that went.
find_zig_runtime() (
  cd "$1" || return
  [[ ! -e runtime/.found ]] || return 0
  say "Compiling zig's runtime, which takes a few minutes once"
  mkdir -p runtime system
  echo "void f() { throw $RANDOM$$; }" >probe.cpp
  for file in $(ZIG_VERBOSE_LINK=1 ./c++ -shared probe.cpp -o probe.so 2>&1 | tail -n 1); do
    name=$(basename -- "${file%.*}")
    case ${name#lib} in
      c++ | c++abi | unwind) cp "$file" "runtime/lib${name#lib}.a" ;;
      api-ms-win-crt-math-* | api-ms-win-crt-string-* | api-ms-win-crt-private-*) cp "$file" system ;;
    esac
  done
  rm probe.*
  [[ -e runtime/libc++.a ]] || die "zig could not link a library"
  touch runtime/.found
)

need_zig_for() {
  local tools=$PWD/build/targets/$1/tools processor=${1##*-} zig gcc tool flags
  need_zig
  mkdir -p "$tools"/{licenses,system}
  # zig would otherwise add debug information, checks for undefined behaviour and frame pointers.
  flags=(-g0 -O2)
  case $1 in
    linux-musl-*)
      flags+=(-target "$processor-linux-musl" -fomit-frame-pointer)
      need_gcc "$1"
      ln -sf "$("${gcc}gcc" -print-libgcc-file-name)" "$tools/system"
      ;;
    windows-*)
      flags+=(-target "$processor-windows-gnu" -fomit-frame-pointer)
      ln -sf "$zig/lib/libc/mingw/COPYING" "$tools/licenses/MinGW-w64"
      ln -sf "$zig/LICENSE" "$tools/licenses/Zig"
      ;;
    macos-*)
      flags+=(-target "$processor-macos.14.4")
      need_packages clang-22 lld-22
      write_tool "$1" link clang-22 --target="$processor-apple-macos14.4" -fuse-ld=lld -nostdlib \
        -Wno-unused-command-line-argument "$tools"/runtime/libc++{,abi}.a "$zig/lib/libc/darwin/libSystem.tbd"
      ;;
  esac
  # Otherwise zig forbids 512-bit vectors even to functions that ask for AVX-512.
  [[ $processor != x86_64 ]] || flags+=(-Xclang -target-feature -Xclang +evex512 -Wno-unused-command-line-argument)
  if [[ $1 != linux-* ]]; then
    for tool in ar ranlib; do write_tool "$1" "$tool" "$zig/zig" "$tool"; done
    for tool in nm objcopy strip; do write_tool "$1" "$tool" "llvm-$tool-22"; done
  fi
  for tool in cc c++; do write_tool "$1" "$tool" "$zig/zig" "$tool" "${flags[@]}"; done
  ln -sf "$zig/lib/libcxx/LICENSE.TXT" "$tools/licenses/LLVM"
  find_zig_runtime "$tools"
}
