# shellcheck shell=bash
# Shared by scripts/bench and scripts/lint.

# compile_java_comparison BINDING FOLDER puts the classes in FOLDER and the peers in FOLDER/dependency.
compile_java_comparison() {
  local quick=-XX:TieredStopAtLevel=1
  rm -rf "$2"
  MAVEN_OPTS="$quick ${MAVEN_OPTS:-}" mvn --batch-mode --quiet --file bench/java/pom.xml \
    -Doutput="$(realpath --canonicalize-missing "$2")" dependency:copy-dependencies >&2 &&
    javac "-J$quick" -Xlint:all,-classfile -Werror -cp "$1:$2/dependency/*" -d "$2" bench/java/*.java
}
