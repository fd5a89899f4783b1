#!/usr/bin/env bash
# Usage: tools/lint.sh [PATTERN]
# Installs missing packages, builds into build/, checks the layers, and runs clang-format and
# clang-tidy on C++, ruff and mypy on Python, and shellcheck on shell scripts.
# It takes ruff from the PATH, or else installs it into .cache/ with micromamba.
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
  local folder=build
  [[ $1 == */build-wheel/* ]] && folder=build-wheel
  [[ $1 == */Unity/* ]] && options+=(--checks=-bugprone-suspicious-include)
  findings=$(clang-tidy -p "$folder" --quiet "${options[@]}" "$1" 2>&1) && return
  printf '%s\n' "$findings"
  return 1
}
export -f tidy

# files_named REGEX lists the files to check.
files_named() {
  find .ci cmake docs src tests tools -type f | sort | grep -E -- "$1" | grep -F -- "$pattern" |
    grep -vxFf tools/lint-exempt.txt || true
}

# check FILES COMMAND... runs the command on that list, if it is not empty, and notes a failure.
check() {
  [[ -n $1 ]] || return 0
  say "$2: $(grep -c . <<<"$1") files"
  tr '\n' '\0' <<<"$1" | xargs -0 "${@:2}" || status=1
}

sources=$(files_named '\.[ch](pp)?$')
python=$(files_named '\.pyi?$')
shell=$(files_named '\.(ba)?sh$|^\.ci/run$')
[[ -n $sources$python$shell ]] || die "no file to check matches '$pattern'"

install_packages build test lint
[[ -z $python ]] || install_ruff

status=0
tools/check-layers.sh || status=1
check "$shell" shellcheck --external-sources
check "$python" ruff check --quiet
# Tests need no annotations, and exempt modules have none. Debian's mypy has Unpack only on request.
check "$(grep -v '^tests/' <<<"$python")" mypy --strict --allow-untyped-calls \
  --enable-incomplete-feature=Unpack --follow-imports=silent --cache-dir=.cache/mypy --no-error-summary
check "$sources" clang-format --dry-run --Werror
[[ -n $sources ]] || exit "$status"

build release # clang-tidy needs the generated headers.
units=$(translation_units)
if [[ $sources == *src/python/* ]]; then
  build_wheel
  units=$(jq -r '.[].file | select(contains("/vkmr_python.dir/"))' build-wheel/compile_commands.json)${units:+$'\n'}$units
fi
say "clang-tidy: $(grep -c . <<<"$units") translation units"
if [[ -n $units ]]; then
  # shellcheck disable=SC2016 # The inner shell expands $1.
  tr '\n' '\0' <<<"$units" | xargs -0 -n 1 -P "$jobs" bash -c 'tidy "$1"' tidy || status=1
fi
exit "$status"
