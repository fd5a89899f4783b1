#!/usr/bin/env bash
# Usage: tools/test.sh [PRESET] [CMAKE_OPTION...]
# Installs missing packages, builds, and runs the tests.
# PRESET is release (the default), debug, asan or tsan. A release also builds and tests the wheel.

# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
offer_help "$@"

preset=release
if [[ ${1:--} != -* ]]; then
  preset=$1
  shift
fi

install_packages build package test
[[ $preset != *san ]] || install_packages sanitize
build "$preset" "$@"
ctest --preset "$preset" --output-on-failure --parallel "$jobs"
[[ $preset != release ]] || tools/test-wheel.sh
