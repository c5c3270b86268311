# shellcheck shell=bash
# The targets, as .NET names them.

# shellcheck source=scripts/targets.sh
source scripts/targets.sh

runtime_of() { sed 's/windows/win/; s/macos/osx/; s/x86_64/x64/; s/aarch64/arm64/' <<<"$1"; }
