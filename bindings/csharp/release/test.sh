# shellcheck shell=bash
# Tests a release as its users meet it, in new projects outside the checkout, for bindings/csharp/run.

# shellcheck source=bindings/csharp/release/runtimes.sh
source "$HERE/release/runtimes.sh"

# The SDK cannot download a launcher or a runtime here, so programs are published to run on an installed one.
readonly PORTABLE=(--no-self-contained -property:UseAppHost=false)

# Once .NET 8 has caught an exception, Wine 8 keeps a dead frame, and the next exception crashes or hangs. So programs
# that catch any run on .NET 9, which unwinds managed code by itself.
windows_version=8

# on SYSTEM ARGUMENT... runs that system's dotnet. Wine's services would hold a pipe open, so the output goes by a file.
on() {
  local command=(dotnet) status=0
  [[ $1 == linux-x64 ]] || command=(env DOTNET_ROLL_FORWARD=Major
    build/targets/windows-x86_64/tools/run "$TOOLCHAINS/dotnet-$windows_version-windows/dotnet/dotnet.exe")
  timeout 15m "${command[@]}" "${@:2}" </dev/null &>"$work/output" || status=$?
  tr -d '\r' <"$work/output"
  return "$status"
}

# prints_checksum COUNT COMMAND...
prints_checksum() {
  local output
  output=$("${@:2}") || die "$output"
  [[ $(grep -cxF "$checksum" <<<"$output") == "$1" ]] || die "the C demo's $checksum is not in: $output"
}

# refuses RUNTIME COMMAND...
refuses() {
  local output
  ! output=$("${@:2}") || die "it ran: $output"
  [[ $output == *"DllNotFoundException: LibTensor cannot load its native library on $1 "*"has natives for:"*" $1"* ]] || die "$output"
}

natives_in() { (cd "$1" && find . -maxdepth 1 -type f \( -name 'libtensor*' -o -name 'tensor*' \) -exec cksum {} + | sort); }

build_projects() {
  new_project "$work/manual"
  from_package "$packages" "$work/manual" build --output out
  new_project "$work/demo"
  cp examples/csharp/demo/Program.cs "$work/demo"
  from_package "$packages" "$work/demo" publish --output "$work/portable" "${PORTABLE[@]}"
  new_project "$work/host"
  cp "$HERE/release/PluginHost.cs" "$work/host/Program.cs"
  sed -i '/PackageReference/d' "$work/host/Consumer.csproj"
  from_package "$packages" "$work/host" build --output out -property:Nullable=enable
}

holds_the_notices() { diff -r "build/targets/$1/root/share/doc/libtensor" "$unpacked/notices/$(runtime_of "$1")"; }

needs_only_the_c_library() {
  local file allowed needed
  case $1 in
    linux-musl-*) allowed='libc\.so|libtensor\.so\.0' ;;
    linux-*) allowed='(libc|libm|libdl|librt|libpthread|ld-linux-.*|libtensor)\.so\.[0-9]' ;;
    windows-*) allowed='(api-ms-win-.*|kernel32|advapi32|ntdll)\.dll' ;;
    macos-*) allowed='/usr/lib/libSystem\.B\.dylib|@rpath/libtensor_csharp\.dylib' ;;
  esac
  for file in "$unpacked/runtimes/$(runtime_of "$1")"/native/*; do
    ! grep -qF -e "$PWD" -e "$TOOLCHAINS" "$file" || die "$file names a folder of this machine"
    [[ $file != *onednn* ]] || continue
    needed=$(llvm-readobj-22 --needed-libs "$file" | sed -n 's/^  //p')
    ! grep -ivxE "$allowed" <<<"$needed" || die "$file needs more than the C library"
  done
}

a_publish_takes_its_natives_alone() {
  local runtime
  runtime=$(runtime_of "$1")
  from_package "$packages" "$work/demo" publish --runtime "$runtime" --output "$work/$runtime" "${PORTABLE[@]}"
  [[ $(natives_in "$work/$runtime") == *tensor_csharp.* && ! -e $work/$runtime/runtimes ]]
  diff <(natives_in "$unpacked/runtimes/$runtime/native") <(natives_in "$work/$runtime")
}

# There is no .NET here for these systems, so a C program calls the wrapper as .NET would.
loads_under_its_own_loader() {
  local tools=build/targets/$1/tools flags=(-ldl)
  need_target "$1"
  need_runner "$1"
  # Otherwise zig links musl statically, and with no dlopen.
  [[ $1 != *musl* ]] || flags=(-dynamic)
  "$tools/cc" -Iinclude "$HERE/release/call_wrapper.c" "${flags[@]}" -o "$work/call_wrapper"
  "$tools/run" "$work/call_wrapper" "$work/$(runtime_of "$1")/libtensor_csharp.so"
}

# Nothing for macOS can run here.
exports_every_import() {
  diff <(grep -o 'CSharp_\w*' "$OUT/generated/NativePINVOKE.cs" | sort) \
    <(llvm-nm-22 --extern-only --defined-only "$work/$(runtime_of "$1")/libtensor_csharp.dylib" | grep -o 'CSharp_\w*' | sort)
}

runs_the_manual() { windows_version=9 on "$1" "$work/manual/out/Consumer.dll" | diff "$work/manual/expected" -; }

runs_the_portable_demo() { prints_checksum 1 on "$1" "$work/portable/Consumer.dll"; }

runs_the_published_demo() { prints_checksum 1 on "$1" "$work/$1/Consumer.dll"; }

runs_two_plugins_with_a_copy_each() { prints_checksum 2 on "$1" "$work/host/out/Consumer.dll" "$work"/{portable,"$1"}/Consumer.dll; }

names_the_system_that_has_no_native() {
  cp -r "$work/portable" "$work/without-$1"
  rm -r "$work/without-$1/runtimes/$1"
  refuses "$1" on "$1" "$work/without-$1/Consumer.dll"
}

# .NET is told that this is musl. The files for glibc would load, so it fails only if it keeps to musl's.
never_gives_musl_the_natives_of_glibc() { DOTNET_RUNTIME_ID=linux-musl-x64 refuses linux-musl-x64 on linux-x64 "$work/portable/Consumer.dll"; }

# The SDK has a launcher for Linux alone, and would download an analyzer.
runs_as_a_single_file() {
  from_package "$packages" "$work/demo" publish --runtime linux-x64 --no-self-contained --output "$work/single" \
    -property:{PublishSingleFile=true,IncludeNativeLibrariesForSelfExtract=true,EnableSingleFileAnalyzer=false,_RequiresILLinkPack=false}
  [[ -z $(natives_in "$work/single") ]]
  DOTNET_BUNDLE_EXTRACT_BASE_DIR=$work/extracted prints_checksum 1 "$work/single/Consumer"
}

# The tests and the job are built in the checkout, and then given the package's assembly and natives.
passes_its_own_tests() {
  local program left_out=()
  # Its exception does cross native code. names_the_system_that_has_no_native covers it.
  [[ $1 == linux-x64 ]] || left_out=(-AMissingOrForeignNative)
  for program in LibTensor.Tests FmTone; do
    mkdir -p "$work/tests-$1"
    cp "$PROGRAMS/$program/release/$program".* "$work/tests-$1"
  done
  cp "$unpacked"/{lib/net8.0/LibTensor.dll,runtimes/"$1"/native/*} "$work/tests-$1"
  windows_version=9 FM_TONE=$work/tests-$1/FmTone.dll SAMPLES=$PWD/examples/data \
    on "$1" "$work/tests-$1/LibTensor.Tests.dll" "${left_out[@]}"
}

# A check runs in the background, since in a condition it would go on after a command had failed.
check() {
  say "${1//_/ }${2:+: $2}"
  "$@" &
  if wait $!; then ((++passed)); else failed+=("$*"); fi
}

test_release() {
  local packages=$1 checksum unpacked target runtime version passed=0 failed=()
  compgen -G "$packages/LibTensor.*.nupkg" >/dev/null || die "there is no package in $packages: run scripts/package"
  prepare
  need_packages llvm-22
  need_runner windows-x86_64
  for version in 8 9; do need_conda "dotnet-$version-windows" --platform win-64 "dotnet-runtime=$version"; done
  checksum=$(scripts/demo c | grep '^checksum: ')
  compile tests
  compile "$PWD/examples/csharp/fm-tone"

  # No ANSI code page can spell this folder.
  work=$(mktemp -d --tmpdir 'größe 張.XXXXXX')
  trap 'rm -rf "$work"' EXIT
  build_projects
  unpacked=$(echo "$work"/demo/cache/libtensor/*)

  for target in "${TARGETS[@]}"; do
    check holds_the_notices "$target"
    check needs_only_the_c_library "$target"
    check a_publish_takes_its_natives_alone "$target"
    case $target in
      linux-*) check loads_under_its_own_loader "$target" ;;
      macos-*) check exports_every_import "$target" ;;
    esac
  done
  check never_gives_musl_the_natives_of_glibc
  check runs_as_a_single_file
  for runtime in linux-x64 win-x64; do
    check runs_the_manual "$runtime"
    check runs_the_portable_demo "$runtime"
    check runs_the_published_demo "$runtime"
    check runs_two_plugins_with_a_copy_each "$runtime"
    check names_the_system_that_has_no_native "$runtime"
    check passes_its_own_tests "$runtime"
  done
  echo "$passed passed, ${#failed[@]} failed"
  ((${#failed[@]} == 0)) || die "failed: $(printf '\n  %s' "${failed[@]}")"
}
