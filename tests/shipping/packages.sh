#!/usr/bin/env bash
# Usage: packages.sh TGZ|DEB BUILD_FOLDER
# Makes that package, unpacks it, compares it with `cmake --install`, and runs its programs.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

kind=$1 build=$2
if [[ $kind == DEB ]] && ! { command -v dpkg-shlibdeps && command -v file; } >/dev/null; then
  skip "a .deb needs dpkg-dev and file"
fi
cd "$scratch"
files_in() { (cd "$1" && find . -type f | sort); }

cmake --install "$build" --prefix installed >/dev/null
files=$(files_in installed)
expect "installed files" "$(printf './%s\n' bin/{rndm,strm,vkmr} share/man/man1/{rndm,strm,vkmr}.1 \
  share/{bash-completion/completions/vkmr,fish/vendor_completions.d/vkmr.fish} \
  share/zsh/site-functions/_vkmr include/vkmr.h | sort)" "$(grep -Ev '/doc/|^./lib' <<<"$files")"
expect "libraries" 4 "$(grep -Ec '/(libvkmr\.(a|.*[0-9].*)|vkmr.pc|vkmrConfig.cmake)$' <<<"$files")"

cpack --config "$build/CPackConfig.cmake" -G "$kind" >/dev/null
mkdir usr
if [[ $kind == TGZ ]]; then
  tar -xzf vkmr-*.tar.gz --strip-components=1 -C usr
  files=$(printf '%s\n' "$files" ./lib/vkmr/libisal.{so.2,copyright} | sort)
  # A library that cannot be loaded hides the system's own.
  mkdir hidden && : >hidden/libisal.so.2
  expect "gzip with the carried library" "$(seq 3 | usr/bin/vkmr)" \
    "$(seq 3 | gzip | LD_LIBRARY_PATH=$PWD/hidden usr/bin/vkmr -d)"
else
  dpkg-deb --extract vkmr_*.deb .
  files=${files/site-functions/vendor-completions}
  expect "dependencies" "libisal2, libc6" "$(dpkg-deb --field vkmr_*.deb Depends | sed 's/ (>= [0-9.]*)//')"
fi
expect "packed files" "$files" "$(files_in usr)"
"$here/programs.sh" usr/bin
