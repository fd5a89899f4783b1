#!/usr/bin/env bash
# Usage: manuals.sh man|bash|zsh|fish BUILD_FOLDER
# Holds the manual pages, or what Tab offers in that shell, to --help: no less, and no more.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

form=$1 made=$2/manuals
export PATH=$2/bin:$PATH HOME=$scratch
unset "${!XDG_@}"
mkdir "$scratch/work"
cd "$scratch/work"
touch a-file

# The flags that start a line of a list.
flags() { grep -Eo '^ +-[^ ]*(, -[^ ]*)?' | tr -s ', ' '\n' | grep . | sort; }
commands=$(vkmr --help | awk '/^Commands/ { listed = 1 } listed && /^  vkmr / { print $2 }')
[[ $commands == *prove* ]] || fail "found no commands in --help"

# help_of [COMMAND] prints all its options. Those of the main command come first in --help-all.
help_of() {
  if (($# > 0)); then vkmr "$1" --help; else vkmr --help-all | awk '/^Usage/ { pages++ } pages == 1'; fi
}

# Lines are long enough that no flag in a sentence comes to start one.
render() {
  groff -man -ww -Tascii -P-cbou -rLL=1000n "$1" 2>"$scratch/warnings"
  expect "warnings about $1" "" "$(cat "$scratch/warnings")"
}

section() { awk -v title="$1" '/^[A-Z]/ { inside = $0 == toupper(title) } inside'; }

check_man() {
  local page command
  page=$(render "$made/vkmr.man")
  expect "commands" "$commands" "$(awk '/^VKMR / { print tolower($2) }' <<<"$page")"
  expect "vkmr" "$(help_of | flags)" "$(section OPTIONS <<<"$page" | flags)"
  for command in $commands; do
    expect "$command" "$(vkmr "$command" --help | flags)" \
      "$(section "VKMR $command" <<<"$page" | flags)"
  done
  page+=$(render "$here/../../cmake/manuals/strm.1")
  page+=$(render "$here/../../cmake/manuals/rndm.1" | tee "$scratch/rndm")
  expect "rndm" "$(rndm --help | flags)" "$(flags <"$scratch/rndm")"
  grep -E '^ +(strm|rndm|vkmr) ' <<<"$(section EXAMPLES <<<"$page")" | bash -e -o pipefail >/dev/null
}

# offers_in_SHELL reads unfinished command lines, and prints "LINE: WORD" for each word on offer.
offers_in_bash() {
  local line word
  # shellcheck source=/dev/null
  source "$made/vkmr.bash"
  set +eu
  while IFS= read -r line; do
    read -ra COMP_WORDS <<<"$line"
    [[ $line == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _vkmr
    for word in "${COMPREPLY[@]}"; do echo "$line: $word"; done
  done
}

offers_in_fish() {
  # shellcheck disable=SC2016 # It is for fish.
  fish --no-config -c 'source $argv[1]
    while read line
      for word in (complete --do-complete $line | cut -f 1); echo "$line: $word"; end
    end' "$made/vkmr.fish"
}

offers_in_zsh() { zsh -f "$here/offers.zsh" "$made/vkmr.zsh" "$scratch"; }

# offer LINE WORD...
offer() {
  local word
  for word in "${@:2}"; do echo "$1: $word"; done
}

# shellcheck disable=SC2046,SC2086 # The lists are split into words.
expected_offers() {
  local command line flag
  offer "vkmr " a-file $commands
  offer "vkmr --scheme rfc6962 prove --resume " a-file
  offer "vkmr merge " a-file
  offer "vkmr --device " auto cpu gpu vulkan reference
  for command in '' $commands; do
    line="vkmr ${command:+$command }"
    offer "$line-" $(help_of $command | flags)
    # The parser itself names the choices when it refuses another.
    for flag in $(help_of $command | awk '/^  --[a-z-]* [A-Z]/ { print $1 }'); do
      offer "$line$flag " $($line "$flag" '' a-file 2>&1 | sed -n 's/.*must be one of //p' | tr -d ,)
    done
  done
}

if [[ $form == man ]]; then
  command -v groff >/dev/null || skip "groff is not installed"
  check_man
else
  command -v "$form" >/dev/null || skip "$form is not installed"
  expected=$(expected_offers | sort)
  [[ $expected == *"--scheme : rfc6962"* ]] || fail "found no choices in the parser's messages"
  expect "offers" "$expected" "$(cut -d : -f 1 <<<"$expected" | uniq | "offers_in_$form" | sort)"
fi
