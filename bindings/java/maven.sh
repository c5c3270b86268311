# shellcheck shell=bash
# The JDK and Maven, for the scripts of the Java binding and of its Spark module.

need_toolchain() {
  local packages=() version
  version=$(javac -version 2>/dev/null | grep -oE '[0-9]+' | head -n 1) || true
  ((${version:-0} >= 17)) || packages+=(openjdk-17-jdk-headless)
  have mvn || packages+=(maven)
  have swig || packages+=(swig)
  ((${#packages[@]} == 0)) || need_packages "${packages[@]}" ||
    skip "apt-get could not install ${packages[*]}"
  { have javac && have mvn && have swig; } || skip "Java needs a JDK, Maven and SWIG"
  [[ -n ${JAVA_HOME:-} && -x $JAVA_HOME/bin/javac ]] ||
    JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
  export JAVA_HOME
}

# Builds $POM. Maven's own JVM is short-lived, so it starts sooner without the optimising compiler.
# Jansi would write a colour code as it exits, even to a pipe.
maven() {
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djansi.noreset=true ${MAVEN_OPTS:-}" \
    mvn --batch-mode --no-transfer-progress --file "$POM" "$@"
}
