# shellcheck shell=bash
# Makes the parts of the jar that Maven cannot, under $OUTPUT: SWIG's classes and the native libraries.

# Copies a file only if it has changed, so that Maven does not rebuild in vain.
update() { cmp --silent "$1" "$2" || install -D --mode=644 "$1" "$2"; }

generate() {
  local file
  rm -rf "$OUTPUT/swig"
  mkdir -p "$OUTPUT/swig"
  swig -java -Werror -module Native -package libtensor -Iinclude -Ibindings/swig \
    -outdir "$OUTPUT/swig" -o "$OUTPUT/swig/wrapper.c" bindings/swig/tensor.i
  for file in "$OUTPUT"/swig/*.java; do
    sed -i 's/^public //' "$file"
    update "$file" "$OUTPUT/generated/libtensor/${file##*/}"
  done
}

# build_wrapper TARGET COMPILER NAME ARGUMENT...
# Linux's jni_md.h serves every target: it gives jint and jlong their widths whatever that of a long.
build_wrapper() {
  "$2" -shared -fPIC -O2 -fno-strict-aliasing -fvisibility=hidden -Wall -Werror -Wno-unused-function \
    -Iinclude -Ibindings/swig -I"src/platform/${1%%-*}" -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" \
    "$OUTPUT/swig/wrapper.c" "${@:4}" -o "$OUTPUT/swig/$3"
  update "$OUTPUT/swig/$3" "$OUTPUT/resources/libtensor/$1/$3"
}

# add_glibc_natives TARGET COMPILER FOLDER takes the shared library from a folder, since only that can use oneDNN.
add_glibc_natives() {
  local file
  # Linking to an empty library of this name makes the wrapper ask for the libtensor.so beside it,
  # even when another class loader has loaded another version.
  # shellcheck disable=SC2016
  "$2" -shared -Wl,-soname,'$ORIGIN/libtensor.so' -x c /dev/null -o "$OUTPUT/swig/beside.so"
  build_wrapper "$1" "$2" libtensor_jni.so -Wl,--no-as-needed,-z,now "$OUTPUT/swig/beside.so"
  for file in "$3"/libtensor{,_onednn}.so; do
    [[ ! -e $file ]] || update "$file" "$OUTPUT/resources/libtensor/$1/${file##*/}"
  done
}

# Adds a target that has been built, with its notices. Loaders other than glibc's would settle for any loaded library
# of the core's name, so their wrappers have the core linked in.
add_target() {
  local root=build/targets/$1/root tools=build/targets/$1/tools embedding
  local notices=$OUTPUT/resources/META-INF/licenses/libtensor/$1
  embed_library "$1" libtensor_jni.dylib
  case $1 in
    linux-musl-*)
      build_wrapper "$1" "$tools/cc" libtensor_jni.so "${embedding[@]}" -Wl,--version-script=bindings/java/exports.map
      ;;
    linux-*) add_glibc_natives "$1" "$tools/cc" "$root/lib" ;;
    windows-*) build_wrapper "$1" "$tools/cc" tensor_jni.dll -D'JNIEXPORT=__declspec(dllexport)' "${embedding[@]}" ;;
    macos-*) build_wrapper "$1" "$tools/cc" libtensor_jni.dylib "${embedding[@]}" ;;
  esac
  "$tools/strip" -x "$OUTPUT/resources/libtensor/$1"/*tensor_jni.*
  mkdir -p "$notices"
  cp "$root"/share/doc/libtensor/* "$notices"
}
