# shellcheck shell=bash
# Sourcing this, after toolchains.sh, installs the Python tools into $ENVIRONMENT.

readonly ENVIRONMENT=$TOOLCHAINS/python
readonly REQUIREMENTS=tests/differential/requirements.txt

need_environment() {
  ! cmp --silent "$REQUIREMENTS" "$ENVIRONMENT/.installed" || return 0
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  say "Installing with pip into $ENVIRONMENT: $(xargs <"$REQUIREMENTS")"
  { python3 -m venv --clear "$ENVIRONMENT" &&
    "$ENVIRONMENT/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$REQUIREMENTS" >&2; } ||
    skip "the comparison with NumPy needs Python 3.11 and the packages above"
  cp "$REQUIREMENTS" "$ENVIRONMENT/.installed"
}

{
  flock 9
  need_environment
} 9<"$REQUIREMENTS"

run_pytest() {
  OPENBLAS_NUM_THREADS=1 PYTHONPATH=api/generator PYTHONPYCACHEPREFIX=$PWD/build/pycache \
    "$ENVIRONMENT/bin/pytest" -p no:cacheprovider --quiet "$@"
}
