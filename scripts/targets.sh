# shellcheck shell=bash
# Builds for the systems that packages are made for. Source this after common.sh and toolchains.sh.
#
# build/targets/TARGET holds the target's tools/, its dependencies/, CMake's work/ and the installed root/.

readonly TARGETS=(linux-x86_64 linux-aarch64 linux-musl-x86_64 linux-musl-aarch64
  windows-x86_64 macos-x86_64 macos-aarch64)

# shellcheck source=scripts/compilers.sh
source scripts/compilers.sh
# shellcheck source=scripts/runners.sh
source scripts/runners.sh

# write_tool TARGET NAME [VARIABLE=VALUE...] PROGRAM [ARGUMENT...] gives a command a name of its own.
write_tool() {
  local file=build/targets/$1/tools/$2 text
  printf -v text '#!/usr/bin/env bash\nexec env%s "$@"' "$(printf ' %q' "${@:3}")"
  [[ $(cat "$file" 2>/dev/null) == "$text" ]] || install -D /dev/stdin "$file" <<<"$text"
}

# A cross compiler must not see /usr/include, so the few headers that serve every system are linked apart.
need_dependencies() {
  local folder=build/targets/$1/dependencies zlib platform
  case $1 in
    windows-*) need_packages libz-mingw-w64-dev && zlib=/usr/x86_64-w64-mingw32 ;;
    *)
      platform=$(conda_platform "$1")
      need_conda "zlib-$platform" --platform "$platform" --no-deps zlib=1.3
      zlib=$TOOLCHAINS/zlib-$platform
      ;;
  esac
  mkdir -p "$folder"/{include,lib}
  ln -sf /usr/include/{hwy,boost,dlpack} "$zlib"/include/{zlib,zconf}.h "$folder/include"
  ln -sf "$zlib/lib/libz.a" "$folder/lib"
}

need_target() {
  [[ " ${TARGETS[*]} " == *" $1 "* ]] || die "there is no target $1, only ${TARGETS[*]}"
  [[ $(uname -m) == x86_64 ]] || die "the cross compilers run on x86-64 only"
  need_packages "${LIBRARY_PACKAGES[@]}"
  need_dependencies "$1"
  case $1 in
    linux-x86_64 | linux-aarch64) need_gcc_for "$1" ;;
    *) need_zig_for "$1" ;;
  esac
}

# configure_target TARGET [OPTION...]
configure_target() {
  need_target "$1"
  local folder=$PWD/build/targets/$1 processor=${1##*-} options
  case $1 in
    linux-*) options=(-D CMAKE_SYSTEM_NAME=Linux) ;;
    windows-*) options=(-D CMAKE_SYSTEM_NAME=Windows) ;;
    # macOS hides AVX-512 from a thread until that has used it.
    macos-*) options=(-D CMAKE_SYSTEM_NAME=Darwin -D CMAKE_PROJECT_INCLUDE="$PWD/cmake/MacosCrossLinking.cmake" -D TENSOR_AVX512=OFF) ;;
  esac
  cmake -S . -B "$folder/work" -G Ninja --log-level=WARNING --toolchain cmake/CrossToolchain.cmake \
    -D TENSOR_TARGET="$1" -D CMAKE_SYSTEM_PROCESSOR="$processor" -D CMAKE_BUILD_TYPE=Release \
    -D CMAKE_EXPORT_COMPILE_COMMANDS=ON -D TENSOR_STATIC=ON -D TENSOR_ONEDNN=OFF \
    ${CI:+-D TENSOR_WERROR=ON} "${options[@]}" "${@:2}" >/dev/null
}

# compile_target TARGET NAME... builds some of CMake's targets, with all output on standard error.
compile_target() {
  say "Building ($1)"
  cmake --build "build/targets/$1/work" --parallel "$(nproc)" --target "${@:2}" >&2
}

# Builds both libraries and installs them in the target's root.
build_target() {
  local folder=build/targets/$1
  need_packages llvm-22
  configure_target "$1"
  compile_target "$1" libraries tensor_static
  cmake --install "$folder/work" --prefix "$folder/root" --strip >/dev/null
  cmake -E copy_if_different "$folder"/tools/licenses/* "$folder/root/share/doc/libtensor"

  # The module must match the system's oneDNN and C++ runtime, and is passed over where it does not load.
  [[ $1 == linux-x86_64 ]] || return 0
  build release tensor_onednn
  strip build/release/lib/libtensor_onednn.so -o "$folder/root/lib/libtensor_onednn.so"
}

# embed_library TARGET WRAPPER sets `embedding` to the options that link a built target's static library into a shared
# library of that name. As in ours, the system's memcpy and its like must be used in place of zig's.
embed_library() {
  local root=build/targets/$1/root tools=build/targets/$1/tools imports
  read -ra embedding <<<"$(pkg-config --libs "$root/lib/pkgconfig/libtensor-static.pc")"
  case $1 in
    linux-musl-*) embedding+=(-lunwind "$tools"/system/* -rtlib=none '-Wl,--gc-sections,-z,now,-z,defs') ;;
    windows-*)
      # An archive's needs come to light too late for that, so we ask at once for all that the DLL imports.
      mapfile -t imports < <(llvm-readobj-22 --coff-imports "$root/bin/tensor.dll" | awk '/Symbol:/ { print "-u" $2 }')
      embedding=("${imports[@]}" "$tools"/system/* "${embedding[@]}" '-Wl,--gc-sections')
      ;;
    macos-*) embedding+=(-rtlib=none "-Wl,-dead_strip,-install_name,@rpath/$2") ;;
  esac
}
