#!/usr/bin/env bash
# Usage: library.sh installed BUILD_FOLDER
#        library.sh fetched
# Builds and runs the examples as a user would: against an installed copy, or through FetchContent.

# shellcheck source=tests/shipping/checks.sh
source "$(dirname "$0")/checks.sh"

examples=$here/../../docs/examples
cd "$scratch"

# These roots were computed with Python's hashlib.
abc=74449b8328cb6e97d305adb2fca5e90993fdf9c667fa40cb625f40508da40cbf
numbers=4606d0db333c3dd2720aebdfe4dbe738d83cafac8598c92ffe962557438aa315

expect_roots() {
  expect "$*: a pipe" $abc "$(printf '\357\273\277a\r\n\r\nb\r\nc' | "$@")"
  seq 3000000 >lines
  expect "$*: a file" $numbers "$("$@" <lines)"
  expect_refusal "no records" "$@" </dev/null
}

# build_with_cmake COMMANDS [CMAKE_OPTION...] builds root.c in a project that knows only C.
build_with_cmake() {
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(example C)
$1
foreach(library vkmr static)
  add_executable(root_\${library} "$examples/root.c")
  target_link_libraries(root_\${library} PRIVATE vkmr::\${library})
endforeach()
END
  cmake -G Ninja -B build "${@:2}" >/dev/null
  cmake --build build >log || fail "$(cat log)"
  expect_roots build/root_vkmr
  expect_roots build/root_static
}

if [[ $1 == fetched ]]; then
  # A repository of its own, since the source may have no history, or changes that are not in it.
  git init --quiet origin
  cp -R "$here"/../../{CMakeLists.txt,cmake,shaders,src,tests,tools} origin
  git -C origin add --all
  git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message all
  build_with_cmake "include(FetchContent)
FetchContent_Declare(vkmr GIT_REPOSITORY file://$PWD/origin GIT_TAG $(git -C origin rev-parse HEAD))
FetchContent_MakeAvailable(vkmr)" -DCMAKE_BUILD_TYPE=Unoptimised
  expect "programs that were built" "" "$(find build/_deps -name 'vkmr' -o -name '*_test')"
  exit
fi

# An installed copy works wherever it is moved.
cmake --install "$2" --prefix installed >/dev/null
mv installed prefix
examples=$PWD/prefix/share/doc/vkmr/docs/examples
libraries=$(dirname "$(find "$PWD/prefix" -name libvkmr.a)")
export PKG_CONFIG_PATH=$libraries/pkgconfig

build_with_cmake "find_package(vkmr 1.1 REQUIRED)" "-DCMAKE_PREFIX_PATH=$PWD/prefix"

read -ra flags <<<"$(pkg-config --cflags --libs vkmr)"
cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$examples/root.c" "${flags[@]}" -o shared
with_libraries=(env "LD_LIBRARY_PATH=$libraries" "DYLD_LIBRARY_PATH=$libraries")
expect_roots "${with_libraries[@]}" ./shared

# libvkmr opens the decompressors itself, so a program that reads archives links as any other.
cat >unpack.c <<END
#include <stdio.h>
#include <vkmr.h>
int main(void) {
  vkmr_context* context;
  uint8_t root[32];
  if (vkmr_context_new(NULL, &context) || vkmr_path_root(context, "abc.zst", "decompress", NULL, root, NULL)) return 2;
  for (int i = 0; i < 32; ++i) printf("%02x", root[i]);
}
END
printf 'a\nb\nc\n' | zstd >abc.zst
cc unpack.c "${flags[@]}" -o unpack
expect "an archive" $abc "$("${with_libraries[@]}" ./unpack)"

if [[ $(uname) == Linux ]]; then
  expect "exports" "$(grep -Eo 'vkmr_[a-z_]+\(' prefix/include/vkmr.h | tr -d '(' | sort)" \
    "$(nm --dynamic --defined-only "$libraries/libvkmr.so" | cut -d ' ' -f 3 | sort)"

  # A small tree starts no thread or process, and sets no signal handler.
  cat >spy.c <<END
#include <stdlib.h>
$(printf 'int %s() { _Exit(99); }\n' pthread_create fork signal sigaction)
END
  cc -w -shared -fPIC spy.c -o spy.so
  spied=("${with_libraries[@]}" "LD_PRELOAD=$PWD/spy.so" ./shared)
  expect "a small tree" $abc "$(printf 'a\nb\nc\n' | "${spied[@]}")"
  if (($(nproc) > 1)) && "${spied[@]}" <lines >/dev/null; then fail "the spy misses threads"; fi

  rm "$libraries"/libvkmr.so*
  read -ra flags <<<"$(pkg-config --static --cflags --libs vkmr)"
  cc "$examples/root.c" "${flags[@]}" -o static
  expect_roots ./static
fi
