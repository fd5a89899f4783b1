#!/usr/bin/env bash
# Usage: tools/test-wheel.sh [PYTEST_OPTION...]
# Builds the wheel into build-wheel/dist, installs it into a fresh environment, and tests that copy.
# tools/test.sh runs it after the release's other tests, whose build it needs.

# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
offer_help "$@"

build_wheel
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
install_wheel "$scratch/environment"
tests=$PWD/tests/python
cd "$scratch"
environment/bin/python -m pytest --quiet -p no:cacheprovider "$tests" "$@"
