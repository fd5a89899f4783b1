#!/usr/bin/env bash
# Usage: programs.sh BIN_FOLDER [--kernel NAME] [EMULATOR...]
# Holds built or installed programs, of any platform, to known answers. NAME must be on offer.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

bin=$(cd "$1" && pwd) kernel=portable suffix=
shift
if [[ ${1-} == --kernel ]]; then
  kernel=$2
  shift 2
fi
[[ -e $bin/vkmr.exe ]] && suffix=.exe
emulator=(env "$@")
vkmr() { "${emulator[@]}" "$bin/vkmr$suffix" "$@"; }
rndm() { "${emulator[@]}" "$bin/rndm$suffix" "$@"; }
strm() { "${emulator[@]}" "$bin/strm$suffix" "$@"; }
cd "$scratch"

# These roots were computed with Python's hashlib.
bitcoin=c9cac6e0c73dc71c672a5a7d0b2af482d0877c61b0ebc1fe3068546373b7d651
rfc6962=12dcb7674442de1af8e33893e14a00566654cb0de3f61766f78e67a9e5175bca
rndm 42 100000 127 >lines
expect "rndm" 7d308d6084b3837d626a039e3867dab9915b80fec5d31bd657fe282a5dc68230 "$(sha256 <lines)"
expect "a pipe" $bitcoin "$(rndm 42 100000 127 | vkmr)"
expect "a file" "$rfc6962  lines" "$(vkmr --scheme rfc6962 --threads 3 --batch-size 256K lines)"
kernels=$(vkmr devices 2>/dev/null | grep -o '^cpu:[^ ]*')
[[ $kernels == *"cpu:$kernel"* ]] || fail "the kernel $kernel is not among: $kernels"
for device in $kernels; do
  expect "$device" $bitcoin "$(vkmr --device "$device" <lines)"
done

# Standard input is consumed, however it was read.
expect "what is left" $bitcoin "$({ vkmr --batch-size 4096 && cat; } <lines)"

# The root of one chunk is the hash of a zero byte and that chunk.
printf 'a\0b\r\nc\032d\re\n\377\032' >binary
whole=(--scheme rfc6962 --chunk-size 1M)
root=$({ printf '\0' && cat binary; } | sha256)
expect "binary from a pipe" "$root" "$(vkmr "${whole[@]}" < <(cat binary))"
expect "binary from a file" "$root" "$(vkmr "${whole[@]}" <binary)"
expect "no input" "$(sha256 </dev/null)" "$(vkmr --scheme rfc6962 </dev/null)"

name='naïve 木 🌳'
words=("$name" '*' '' "a \"b\" c\\")
expect "arguments" "$(printf '%s\n' "${words[@]}" | sha256)" "$(strm "${words[@]}" | sha256)"
folder=$name$(printf '/%099d' 1 2 3)
mkdir -p "$folder"
head -n 60000 lines >"$folder/$name"
vkmr --save-state "$folder/state" "$folder/$name" >/dev/null
tail -n +60001 lines | vkmr --resume "$folder/state" --save-state "$folder/state" >/dev/null
expect "a replaced state at a long path" $bitcoin "$(vkmr merge "$folder/state")"
expect "files left behind" 2 "$(find "$folder" -type f | grep -c .)"

mkdir -p "tree/$name"
cp lines binary "tree/$name"
sums=$(for file in binary lines; do echo "$(sha256 <$file)  $name/$file"; done | vkmr)
expect "a folder" "$sums  tree" "$(vkmr -r tree)"
expect "a tagged line" "tree: OK" "$(vkmr --tag -r tree | vkmr -c)"

gzip <lines >packed
if [[ $suffix == .exe ]]; then
  expect_refusal "built without gzip" vkmr -d packed
else
  expect "gzip" $bitcoin "$(vkmr -d <packed)"
fi

vkmr prove --index 77777 lines >proof
vkmr verify --quiet --root $bitcoin proof

expect_refusal "$name.txt: cannot open" vkmr "$name.txt"
expect_refusal "Is a directory" vkmr "$name"
expect_refusal "not a regular file" vkmr --save-state "$name" lines
