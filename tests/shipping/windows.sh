#!/usr/bin/env bash
# Usage: windows.sh BIN_FOLDER
# Runs Windows programs under Wine on pipes of Windows' own kind, which a Unix shell cannot make.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

cp "$1"/*.exe "$scratch"
cd "$scratch"
x86_64-w64-mingw32-g++-posix -std=c++20 -static -o feed.exe "$here/feed_windows.cpp"

wine rndm.exe 42 20000 127 >lines
printf '\r\032\nend' >>lines
root=$(wine vkmr.exe <lines)
expect "a pipe with empty writes" "$root" "$(wine feed.exe close "vkmr.exe" <lines)"

# The bad line ends the first batch. By then another thread waits for a second one that never fills.
awk 'BEGIN { for (i = 1; i <= 400000; i++) print (i == 349000 ? "zz" : "00") }' >bad
expect_refusal "line 349000" \
  timeout 60 wine feed.exe hold "vkmr.exe --input hex --threads 3 --batch-size 1M" <bad
