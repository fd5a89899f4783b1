#!/usr/bin/env bash
# Shows that tools/check-layers.sh passes the source, and notices each kind of breach.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

check=$here/../../tools/check-layers.sh
cp -R "$here/../../src" "$scratch"
"$check" "$scratch/src"

# expect_breach FOLDER LINE PART_OF_MESSAGE
expect_breach() {
  local findings
  mkdir -p "$scratch/src/$1"
  echo "$2" >"$scratch/src/$1/breach.cpp"
  findings=$("$check" "$scratch/src") && fail "it passed '$2' in $1"
  [[ $findings == "$1/breach.cpp:1: "*"$3"* ]] || fail "'$findings' lacks '$3'"
  rm "$scratch/src/$1/breach.cpp"
}

expect_breach tree '#include "proof/proof.hpp"' "may not include"
expect_breach engines/cpu '#include "engines/reference/reference_engine.hpp"' "may not include"
expect_breach bench '#include "hash/sha256/kernel.hpp"' "only a scheme"
expect_breach job '#include "engines/vulkan/api/vk.hpp"' "types of Vulkan"
expect_breach job 'return exit_code(kind);' "only cli"
for folder in engines engines/cpu proof store log; do
  expect_breach cli "#include \"$folder/any.hpp\"" "only through an operation"
done
expect_breach store 'std::mutex mutex_;' "base/mutex.hpp"
expect_breach extras '' "not in layers.txt"
