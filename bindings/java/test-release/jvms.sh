# shellcheck shell=bash disable=SC2034
# JVMs for other systems. Each function installs one, and sets `java` to the command that starts it.

native_jvm() { java=("$JAVA_HOME/bin/java"); }

# conda-forge's JDK runs on glibc 2.17. A JVM looks for its home beside the program that was started, here the loader.
old_glibc_jvm() {
  local home=$TOOLCHAINS/jdk-17/lib/jvm glibc
  glibc=$(old_glibc_root x86_64)/lib64
  need_runner linux-x86_64
  need_conda jdk-17 --no-deps openjdk=17 libstdcxx=14 libgcc=14 libzlib
  cp --update "$glibc/ld-linux-x86-64.so.2" "$home/bin"
  java=("$home/bin/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$glibc" "$home/bin/java")
}

arm64_jvm() {
  local root=$TOOLCHAINS/jre-aarch64 link
  need_packages qemu-user
  unpack_arm64 "$root" openjdk-17-jre-headless libc6 libstdc++6 libgcc-s1 zlib1g
  # Its settings are links into /etc.
  find "$root/usr/lib/jvm" -lname '/etc/*' | while read -r link; do
    ln --symbolic --force --no-dereference --relative "$root$(readlink "$link")" "$link"
  done
  java=(qemu-aarch64 -L "$root" "$root/usr/lib/jvm/java-17-openjdk-arm64/bin/java")
}

windows_jvm() {
  need_runner windows-x86_64
  need_conda jdk-17-windows --platform win-64 --no-deps openjdk=17
  java=("$PWD/build/targets/windows-x86_64/tools/run" "$TOOLCHAINS/jdk-17-windows/Library/lib/jvm/bin/java.exe")
}
