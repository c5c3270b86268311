# shellcheck shell=bash
# Shared by scripts/bench and scripts/lint.
# shellcheck source=bindings/java/maven.sh
source bindings/java/maven.sh

# compile_java_comparison BINDING FOLDER puts the classes in FOLDER and the peers in FOLDER/dependency.
compile_java_comparison() {
  local POM=bench/java/pom.xml
  need_toolchain
  rm -rf "$2"
  maven --quiet -Doutput="$(realpath --canonicalize-missing "$2")" dependency:copy-dependencies >&2 &&
    javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-classfile -Werror -cp "$1:$2/dependency/*" -d "$2" bench/java/*.java
}
