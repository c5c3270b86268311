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

# when_apt_is_free COMMAND... runs a command that calls apt-get, again for as long as another
# program holds one of apt's locks. apt's own DPkg::Lock::Timeout covers only dpkg's lock, and not
# those of the package lists and the downloads. Only warnings and errors are shown.
when_apt_is_free() {
  local output status holder waiting_for=
  while :; do
    status=0
    output=$(LC_ALL=C "$@" 2>&1 >/dev/null) || status=$?
    if ((status == 0)) || ! holder=$(grep -m 1 '^E: Could not get lock' <<<"$output"); then break; fi
    [[ $holder == "$waiting_for" ]] || say "Waiting for apt: ${holder#E: }"
    waiting_for=$holder
    sleep 2
  done
  [[ -z $output ]] || printf '%s\n' "$output" >&2
  return "$status"
}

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
  local apt=("${as_root[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get)
  when_apt_is_free "${apt[@]}" update -qq &&
    when_apt_is_free "${apt[@]}" install -y -qq --no-install-recommends "${missing[@]}"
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

project_version() { sed -n 's/^project(libtensor VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }
