# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the root of the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly LIBRARY_PACKAGES=(g++ cmake ninja-build libhwy-dev libdnnl-dev libboost-dev
  zlib1g-dev libdlpack-dev)
readonly DEVELOP_PACKAGES=(pkg-config libcriterion-dev libbenchmark-dev abigail-tools dpkg-dev
  lv2-dev lilv-utils locales)

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Installs whichever of the given Debian packages are missing, and says so first.
need_packages() {
  if ! have dpkg-query; then
    say "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # Scripts that run side by side take turns, because apt-get would give up.
  {
    flock 9
    "${as_root[@]}" apt-get update -qq >&2 &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  } 9<scripts/common.sh
}

# build PRESET [TARGET...] configures and builds, with all output on standard error.
build() {
  local preset=$1
  shift
  say "Building ($preset)"
  cmake --preset "$preset" --log-level=WARNING ${CI:+-D TENSOR_WERROR=ON} >/dev/null
  cmake --build --preset "$preset" --parallel "$(nproc)" ${1:+--target "$@"} >&2
}

# Builds libtensor.so and its oneDNN module into build/release/lib.
build_libraries() {
  need_packages "${LIBRARY_PACKAGES[@]}"
  build release libraries
}

build_tests() {
  need_packages "${LIBRARY_PACKAGES[@]}" "${DEVELOP_PACKAGES[@]}"
  build develop libraries demo tests/all
}
