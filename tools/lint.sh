#!/usr/bin/env bash
# Usage: tools/lint.sh [PATTERN]
# Installs missing packages, builds into build/, checks the layers, and runs clang-format and
# clang-tidy.
# PATTERN, such as src/tree or tests/proof, keeps to the paths that contain it.

# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
offer_help "$@"
(($# <= 1)) || die "takes at most one argument"
pattern=${1-}

# The build's own list leaves out other platforms' sources, and has one unity file for each test
# program. Those take longest, so they go first.
translation_units() {
  jq -r --arg pattern "$pattern" '
    map(select((.directory as $build | .file | startswith($build + "/") | not)
               or (.file | contains("/Unity/"))) | .file | select(contains($pattern)))
    | unique | sort_by(contains("/Unity/") | not) | .[]' build/compile_commands.json
}

# shellcheck disable=SC2317 # xargs calls it.
tidy() {
  local findings options=(--extra-arg=-Wno-unknown-warning-option) # The flags may be for g++.
  [[ $1 == */Unity/* ]] && options+=(--checks=-bugprone-suspicious-include)
  findings=$(clang-tidy -p build --quiet "${options[@]}" "$1" 2>&1) && return
  printf '%s\n' "$findings"
  return 1
}
export -f tidy

sources=$(find src tests tools docs -name '*.[ch]pp' -o -name '*.[ch]' | grep -F -- "$pattern") ||
  die "no C++ file matches '$pattern'"

install_packages build test lint
build release # clang-tidy needs the generated headers.
units=$(translation_units)

status=0
tools/check-layers.sh || status=1
say "clang-format: $(grep -c . <<<"$sources") files"
tr '\n' '\0' <<<"$sources" | xargs -0 clang-format --dry-run --Werror || status=1
say "clang-tidy: $(grep -c . <<<"$units") translation units"
if [[ -n $units ]]; then
  # shellcheck disable=SC2016 # The inner shell expands $1.
  tr '\n' '\0' <<<"$units" | xargs -0 -n 1 -P "$jobs" bash -c 'tidy "$1"' tidy || status=1
fi
exit "$status"
