#!/usr/bin/env bash
# Usage: tests/peers/evm/run.sh [FOLDER_OF_VKMR]
# Compiles distributors, and claims every row of a sheet in an EVM. It needs node and npm.

set -euo pipefail
here=$(realpath "$(dirname "$0")")
PATH=$(realpath "${1:-$here/../../../build/bin}"):$PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here"/* .
npm install --ignore-scripts --silent
node claim_all.js
