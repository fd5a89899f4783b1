#!/usr/bin/env bash
# Usage: tools/check-layers.sh [SOURCE_FOLDER]
# Holds the includes of src/ to src/layers.txt, and keeps some knowledge where it belongs.
set -euo pipefail
cd "${1:-$(dirname "$0")/../src}"

# shellcheck disable=SC2016 # The program is awk's.
find . -name '*.[ch]pp' | cut -c 3- | sort | xargs awk '
  function folder_of(path) { sub(/\/[^\/]*$/, "", path); return path }
  function refuse(reason) { print FILENAME ":" FNR ": " reason; failed = 1 }

  FILENAME == "layers.txt" { if (!/^#/) for (i = 1; i <= NF; i++) layer[$i] = FNR; next }
  FNR == 1 { own = folder_of(FILENAME); if (!(own in layer)) refuse(own " is not in layers.txt") }

  /^#include ".*\/.*\.hpp"/ {
    header = substr($2, 2, length($2) - 2)
    other = folder_of(header)
    if (other != own && layer[other] >= layer[own]) refuse(own " may not include from " other)
    if (own ~ /^cli(\/|$)/ && other ~ /^(engines|proof|store|log)(\/|$)/) {
      refuse("cli reaches " other " only through an operation in job")
    }
    # Checksums, key IDs and the hashes of files and transactions are the same in every scheme.
    if (other ~ /^hash\// && other != own && own != "schemes" &&
        FILENAME !~ /^(formats\/(state|manifest|cometbft)|log\/keys|input\/rows\/address|dataset\/file_(hashes|lanes))\.[ch]pp$/) {
      refuse("only a scheme may know its hash function")
    }
    if (other ~ /^engines\/vulkan\// && own !~ /^engines\/vulkan/ && header !~ /device_info|cache_file/) {
      refuse("the types of Vulkan stay in its folder")
    }
  }

  own != "cli" && /exit_code/ { refuse("only cli knows exit codes") }
  own !~ /^(base|os)$/ && /std::(mutex|lock_guard|scoped_lock|unique_lock)/ {
    refuse("use base/mutex.hpp, whose locks clang can check")
  }
  END { exit failed }' layers.txt
