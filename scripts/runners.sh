# shellcheck shell=bash
# What runs another target's programs here, for targets.sh.

readonly WINE_PREFIX=$TOOLCHAINS/wine

# unpack_arm64 FOLDER PACKAGE... unpacks Debian's packages for Arm64, without their dependencies. This apt has its own
# state, so the system's dpkg learns of no new architecture, and no root is needed.
unpack_arm64() {
  local state=$TOOLCHAINS/apt-arm64 package
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
    -o APT::Sandbox::User="$(id -un)")
  [[ $(cat "$1/.installed" 2>/dev/null) != "${*:2}" ]] || return 0
  say "Unpacking into $1, for Arm64: ${*:2}"
  mkdir -p "$state/lists/partial" "$1"
  when_apt_is_free "${apt[@]}" update
  (cd "$1" && when_apt_is_free "${apt[@]}" download "${@:2}")
  for package in "$1"/*.deb; do dpkg-deb --extract "$package" "$1" && rm "$package"; done
  echo "${*:2}" >"$1/.installed"
}

need_wine() {
  local log=$WINE_PREFIX/setup.log
  need_packages wine wine64
  local settings=(WINEPREFIX="$WINE_PREFIX" WINEDEBUG=-all LC_ALL=C.UTF-8)
  # With Wine's debugger, a program that crashes could exit with 0.
  write_tool "$1" run "${settings[@]}" WINEDLLOVERRIDES=winedbg.exe=d wine
  [[ ! -e $WINE_PREFIX/.installed ]] || return 0
  say "Setting up Wine in $WINE_PREFIX"
  mkdir -p "$WINE_PREFIX"
  # Without the overrides it would offer to download a .NET and a browser.
  settings+=('WINEDLLOVERRIDES=mscoree=;mshtml=')
  { env "${settings[@]}" wineboot --init && env "${settings[@]}" winecfg -v win10; } &>"$log" ||
    die "Wine could not be set up: $(<"$log")"
  touch "$WINE_PREFIX/.installed"
}

# old_glibc_root PROCESSOR
old_glibc_root() { echo "$TOOLCHAINS/gcc-$1/$1-conda-linux-gnu/sysroot"; }

# need_old_glibc TARGET FOLDER. Its pthread_cancel loads GCC's support library.
need_old_glibc() {
  need_gcc_for "$1"
  ln -sf "$("build/targets/$1/tools/cc" -print-file-name=libgcc_s.so.1)" "$2/lib64"
}

# Writes the target's tools/run, which takes a program and its arguments.
need_runner() {
  local processor=${1##*-} glibc
  glibc=$(old_glibc_root "$processor")
  [[ $processor != aarch64 ]] || need_packages qemu-user
  case $1 in
    linux-x86_64)
      need_old_glibc "$1" "$glibc"
      write_tool "$1" run "$PWD/scripts/under-glibc" "$glibc/lib64"
      ;;
    linux-aarch64)
      need_old_glibc "$1" "$glibc"
      write_tool "$1" run qemu-aarch64 -L "$glibc"
      ;;
    linux-musl-x86_64)
      need_packages musl
      write_tool "$1" run --
      ;;
    linux-musl-aarch64)
      unpack_arm64 "$TOOLCHAINS/musl-aarch64" musl
      write_tool "$1" run qemu-aarch64 -L "$TOOLCHAINS/musl-aarch64"
      ;;
    windows-*) need_wine "$1" ;;
    *) die "programs for $1 cannot run here" ;;
  esac
}
