# shellcheck shell=bash
# Packs the natives of every target into one package, for bindings/csharp/run.

# shellcheck source=bindings/csharp/release/runtimes.sh
source "$HERE/release/runtimes.sh"

# gather_target TARGET FOLDER
# Windows and macOS would satisfy an import with any loaded library of that name, and on Windows an app's own
# Tensor.dll would overwrite tensor.dll. So their wrappers have the library linked in.
gather_target() {
  local libraries=build/targets/$1/root/lib tools=build/targets/$1/tools embedding
  [[ -e $libraries/libtensor_static.a ]] || die "$1 is not built: run scripts/package"
  need_target "$1"
  embed_library "$1" libtensor_csharp.dylib
  mkdir -p "$2"
  case $1 in
    linux-*) gather_linux "$tools/cc" "$libraries" "$2" ;;
    windows-*)
      # The linker leaves other files beside it.
      compile_wrapper "$tools/cc" "$OUT/tensor_csharp.dll" "${embedding[@]}"
      "$tools/strip" "$OUT/tensor_csharp.dll" -o "$2/tensor_csharp.dll"
      ;;
    macos-*) compile_wrapper "$tools/cc" "$2/libtensor_csharp.dylib" -s "${embedding[@]}" ;;
  esac
}

pack_release() {
  local files=$OUT/release target runtime runtimes=()
  generate
  need_packages pkg-config llvm-22
  rm -rf "$files"
  mkdir -p "$files/notices"
  for target in "${TARGETS[@]}"; do
    runtime=$(runtime_of "$target")
    runtimes+=("$runtime")
    say "Linking the C# wrapper for $runtime"
    gather_target "$target" "$files/runtimes/$runtime/native"
    cp -rL "build/targets/$target/root/share/doc/libtensor" "$files/notices/$runtime"
  done
  say "Packing into $1"
  sdk pack src --configuration Release --verbosity quiet --output "$1" \
    -property:ReleaseFiles="$files" -property:NativeRuntimes="${runtimes[*]}"
}
