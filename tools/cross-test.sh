#!/usr/bin/env bash
# Usage: tools/cross-test.sh [--quick] [aarch64] [windows] [libc++]
# Builds for other platforms into build-cross/ and runs the CPU tests: aarch64 under qemu-user, and
# windows under Wine. libc++ is a Linux build with macOS's standard library and integer types. The
# default is all three. It needs Debian on x86-64, and installs missing packages.
# --quick optimises less, and leaves out the tests that are the same on every processor.

# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
offer_help "$@"

cross=$PWD/build-cross
# Debian's arm64 packages, unpacked. Windows takes only their headers and sources.
packages=$cross/packages
cpu_tests=(hash proof engines)
left_out=kernel_portable
optimisation=-O3
if [[ ${1-} == --quick ]]; then
  cpu_tests=(hash engines)
  left_out='^(kernel_portable|engines)$'
  optimisation=-O1
  shift
fi

unpack_packages() {
  [[ -d $packages ]] && return
  local state=$cross/apt libraries=(libfmt-dev libssl-dev libisal-dev) runtimes package
  # With lists of its own, apt needs no root and the system gains no architecture.
  local apt=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state"
    -o "Dir::Cache=$state" -o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)")
  rm -rf "$state"
  mkdir -p "$state/lists/partial"
  apt-get "${apt[@]}" update || true
  mapfile -t runtimes < <(apt-cache "${apt[@]}" depends "${libraries[@]}" |
    sed -n 's/^ *Depends: //p')
  (cd "$state" && apt-get "${apt[@]}" download "${libraries[@]}" "${runtimes[@]}" libcli11-dev \
    libvulkan-dev libzstd-dev libcurl4-openssl-dev \
    rapidjson-dev libutfcpp-dev googletest libgtest-dev libgmock-dev)
  for package in "$state"/*.deb; do dpkg-deb --extract "$package" "$state/unpacked"; done
  cp -r "$state"/unpacked/usr/include/aarch64-linux-gnu/* "$state/unpacked/usr/include"
  mv "$state/unpacked" "$packages"
  rm -r "$state"
}

# configure PLATFORM SOURCE_FOLDER BUILD_FOLDER [CMAKE_OPTION...]
configure() {
  cmake -G Ninja --toolchain "$PWD/cmake/toolchains/$1.cmake" -S "$2" -B "$3" "${@:4}"
}

# build_and_test PLATFORM [CMAKE_OPTION...]
build_and_test() {
  local folder=$cross/$1
  configure "$1" . "$folder" -DVKMR_WERROR=ON "-DCMAKE_CXX_FLAGS_RELEASE=$optimisation -DNDEBUG" "${@:2}"
  cmake --build "$folder" --parallel "$jobs" --target vkmr rndm strm vkmr_shared \
    "${cpu_tests[@]/%/_test}"
  ctest --test-dir "$folder" --output-on-failure --no-tests=error --parallel "$jobs" \
    -R "^($(IFS='|' && echo "${cpu_tests[*]}")|kernel)(_|$)" -E "$left_out"
}

test_aarch64() {
  unpack_packages
  cpu_tests+=(input)
  build_and_test aarch64 "-DCMAKE_FIND_ROOT_PATH=$packages"
  cmake --build "$cross/aarch64" --target manuals # All that CPack lacks.
  tests/shipping/programs.sh "$cross/aarch64/bin" --kernel armv8 \
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$packages/usr/lib/aarch64-linux-gnu"
}

test_windows() {
  unpack_packages
  local gtest=$cross/windows-gtest
  export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  configure windows "$packages/usr/src/googletest" "$gtest/build" "-DCMAKE_INSTALL_PREFIX=$gtest/usr" \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_INSTALL_MESSAGE=NEVER
  cmake --build "$gtest/build" --parallel "$jobs" --target install
  # Otherwise the first test starts Wine's services, and CTest waits for them to end.
  mkdir -p "$WINEPREFIX"
  wineserver --persistent
  trap 'wineserver --kill' EXIT
  wineboot --init &>/dev/null
  build_and_test windows "-DCMAKE_FIND_ROOT_PATH=$gtest;$packages" \
    "-Dfmt_DIR=$packages/usr/lib/aarch64-linux-gnu/cmake/fmt"
  tests/shipping/programs.sh "$cross/windows/bin" wine
  tests/shipping/windows.sh "$cross/windows/bin"
}

test_libc++() {
  local folder=$cross/libc++
  configure libc++ . "$folder" -DVKMR_WERROR=ON -DVKMR_TESTS=OFF -DCMAKE_BUILD_TYPE=None
  cmake --build "$folder" --parallel "$jobs" --target vkmr rndm strm vkmr_shared
  tests/shipping/programs.sh "$folder/bin"
}

(($# > 0)) || set -- aarch64 windows libc++
for platform; do
  [[ $(type -t "test_$platform") == function ]] || die "unknown platform '$platform'; see --help"
done
[[ $(package_manager) == apt ]] || die "it needs Debian's packages"

install_packages build "$@"
for platform; do
  ("test_$platform")
  say "$platform: passed"
done
