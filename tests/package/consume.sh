#!/usr/bin/env bash
# Installs or unpacks the library outside the checkout, moves it, and builds programs against it.
# Usage: consume.sh install|deb|tar BUILD_FOLDER VERSION onednn|built-in
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
kind=$1 built=$2 version=$3 backend=$4

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cp -r tests/package/consumer examples/lv2 "$scratch"
checkout=$PWD
cd "$scratch"

pack() { (umask 077 && cpack --config "$built/CPackConfig.cmake" -G "$1" -B "$scratch/packages"); }

# The packages in a field of the .deb, without their versions.
field() { dpkg-deb --field packages/*.deb "$1" | sed 's/ ([^)]*)//g'; }

check_deb() {
  [[ $(field Depends) =~ ^libc6,\ libgcc-s1,\ libstdc\+\+6,\ zlib1g$ ]] || die "Depends: $(field Depends)"
  [[ $backend != onednn || $(field Recommends) == *libdnnl* ]] || die "Recommends: $(field Recommends)"
  dpkg-deb --info packages/*.deb shlibs | grep -qFx "libtensor 0 libtensor (>= $version)" ||
    die "the shlibs file does not name the library"
  dpkg-deb --info packages/*.deb triggers | grep -q ldconfig || die "installing would not run ldconfig"
  ! dpkg-deb --contents packages/*.deb | grep -vE '^(drwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ' ||
    die "those files have the wrong owner or mode"
}

case $kind in
  install) cmake --install "$built" --prefix "$scratch/first" ;;
  deb)
    pack DEB
    check_deb
    dpkg-deb --extract packages/*.deb root
    mv root/usr first
    ;;
  tar)
    pack TGZ
    mkdir first
    tar --extract --file packages/*.tar.gz --directory first --strip-components=1
    ;;
  *) die "unknown kind: $kind" ;;
esac
prefix="$scratch/moved here"
mv first "$prefix"

library=$(find "$prefix" -name "libtensor.so.$version")
folder=$(dirname "$library")
readelf --dynamic "$library" | grep -qF 'soname: [libtensor.so.0]' || die "the soname is wrong"
grep -qE '^  Highway [0-9]+\.' "$prefix/share/doc/libtensor/THIRD-PARTY-NOTICES" || die "no notices"
# Packages are stripped, so not even their libraries may tell where they were built.
[[ $kind == install ]] && binaries=without-match || binaries=binary
! grep -rlF --binary-files="$binaries" -e "$checkout/" -e "$built" -e "$scratch" "$prefix" ||
  die "those files name a folder of this machine"

expect_output() {
  diff <(echo "$version 42 $backend $library") <("$1") || die "$1 printed the wrong line"
}

cmake -S consumer -B by-cmake -G Ninja -D CMAKE_PREFIX_PATH="$prefix" -D VERSION="$version"
cmake --build by-cmake
expect_output by-cmake/consumer

# The example plugin builds by itself, as the manual shows, and a host can load it.
if [[ $kind == install ]]; then
  cmake -S lv2 -B plugin -G Ninja -D CMAKE_PREFIX_PATH="$prefix"
  cmake --build plugin
  LV2_PATH=$PWD/plugin/lv2 lv2bench -n 512 urn:libtensor:filter | grep ' urn:libtensor:filter$' ||
    die "the plugin did not run"
fi

export PKG_CONFIG_LIBDIR=$folder/pkgconfig
# Without -r, read undoes the escapes that pkg-config puts before spaces in paths.
# shellcheck disable=SC2162
read -a flags < <(pkg-config --cflags --libs "libtensor = $version")
"${CC:-cc}" consumer/consumer.c "${flags[@]}" -ldl -o by-pkg-config
LD_LIBRARY_PATH=$folder expect_output ./by-pkg-config

if [[ $backend == onednn ]]; then
  rm "$folder/libtensor_onednn.so"
  backend='built-in'
  expect_output by-cmake/consumer
fi
