# shellcheck shell=bash
# Toolchains for the bindings. Source this after common.sh.

# What a binding's script exits with when its toolchain cannot be had.
readonly SKIPPED=77

readonly TOOLCHAINS=${XDG_CACHE_HOME:-$HOME/.cache}/libtensor

skip() {
  printf 'skipped: %s\n' "$*" >&2
  exit "$SKIPPED"
}

# need_conda NAME SPEC... installs packages from conda-forge into $TOOLCHAINS/NAME, unless they are
# there already, and says so first.
need_conda() {
  local prefix=$TOOLCHAINS/$1 installer
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
  installer=$(command -v micromamba || command -v conda) ||
    skip "$* is missing, and there is no micromamba or conda to install it with"
  say "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    skip "conda-forge could not supply $*"
  echo "$*" >"$prefix/.installed"
}

# Sets `languages` to the arguments, or to all of them. Spark counts as one.
choose_languages() {
  local language
  (($# > 0)) || set -- c java csharp go spark
  for language in "$@"; do
    [[ $language =~ ^(c|java|csharp|go|spark)$ ]] || die "usage: $0 [c] [java] [csharp] [go] [spark]"
  done
  languages=("$@")
}

# Runs `COMMAND LANGUAGE` for each chosen language. A skip is reported, and in CI it is a failure.
each_language() {
  local language status skipped=()
  for language in "${languages[@]}"; do
    say "Checking $language"
    status=0
    "$1" "$language" || status=$?
    if ((status == SKIPPED)) && [[ -z ${CI:-} ]]; then
      skipped+=("$language")
    elif ((status != 0)); then
      die "$language failed"
    fi
  done
  ((${#skipped[@]} == 0)) || say "Skipped, for the reasons given above: ${skipped[*]}"
}
