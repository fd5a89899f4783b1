# shellcheck shell=bash
# What the other scripts share: installing packages and building. Sourcing it moves to the
# project's root. It keeps to the bash 3.2 of macOS.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

# A dash stands where no further package is needed.
package_table='
purpose  apt                         pacman                    brew
build    g++                         gcc                       -
build    cmake                       cmake                     cmake
build    ninja-build                 ninja                     ninja
build    libvulkan-dev               vulkan-headers            vulkan-headers
build    libvulkan1                  vulkan-icd-loader         vulkan-loader
build    glslang-tools               glslang                   glslang
build    mesa-vulkan-drivers         vulkan-swrast             molten-vk
build    libcli11-dev                cli11                     cli11
build    libfmt-dev                  fmt                       fmt
build    libutfcpp-dev               utf8cpp                   utf8cpp
build    libutf8proc-dev             libutf8proc               utf8proc
build    rapidjson-dev               rapidjson                 rapidjson
build    libisal-dev                 isa-l                     isa-l
build    libzstd-dev                 zstd                      zstd
build    libssl-dev                  openssl                   openssl@3
build    libcurl4-openssl-dev        curl                      -
test     vulkan-validationlayers     vulkan-validation-layers  vulkan-validationlayers
test     openssl                     -                         -
test     libgtest-dev                gtest                     googletest
test     libgmock-dev                -                         -
test     python3                     python                    python
test     python3-dev                 -                         -
test     python3-venv                -                         -
test     pkgconf                     pkgconf                   pkgconf
test     git                         git                       -
test     ccache                      ccache                    ccache
test     jq                          jq                        jq
test     parallel                    parallel                  parallel
test     zstd                        -                         -
test     fsverity                    fsverity-utils            -
test     cryptsetup-bin              cryptsetup                -
test     python3-libtorrent          libtorrent-rasterbar      -
test     nginx-light                 nginx                     -
test     openssh-client              openssh                   -
test     pv                          pv                        pv
test     zsh                         zsh                       -
test     fish                        fish                      fish
test     groff-base                  groff                     groff
lint     clang-format                clang                     llvm
lint     clang-tidy                  -                         -
lint     shellcheck                  shellcheck                shellcheck
lint     mypy                        mypy                      mypy
lint     -                           ruff                      ruff
sanitize clang                       clang                     -
sanitize libclang-rt-dev             compiler-rt               -
sanitize llvm                        llvm                      -
package  dpkg-dev                    -                         -
package  file                        -                         -
aarch64  g++-aarch64-linux-gnu       -                         -
aarch64  qemu-user                   -                         -
windows  g++-mingw-w64-x86-64-posix  -                         -
windows  gcc-mingw-w64-x86-64-posix  -                         -
windows  wine                        -                         -
windows  wine64                      -                         -
libc++   clang                       -                         -
libc++   libc++-dev                  -                         -
libc++   libc++abi-dev               -                         -
'

have() { command -v "$1" >/dev/null; }

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 2
}

as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "there is no sudo; install those packages as root, then run this again"
  fi
}

package_manager() {
  if [[ $(uname) == Darwin ]]; then
    if have brew; then echo brew; fi
  elif have apt-get; then
    echo apt
  elif have pacman; then
    echo pacman
  fi
}

# packages_for MANAGER PURPOSE...
packages_for() {
  local manager=$1 purpose apt pacman brew
  shift
  # shellcheck disable=SC2034 # The columns are read through ${!manager}.
  while read -r purpose apt pacman brew; do
    if [[ " $* " == *" $purpose "* && ${!manager} != - ]]; then echo "${!manager}"; fi
  done <<<"$package_table"
}

apt_has() { [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *"ok installed"* ]]; }
pacman_has() { pacman -T "$1" >/dev/null; }
brew_has() { brew list --versions "$1" >/dev/null; }

apt_install() {
  # One broken source fails the update, though the others may have all that is needed.
  as_root apt-get update || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

pacman_install() {
  # Refreshing the database without upgrading the whole system can break it; that is left to you.
  as_root pacman -S --needed --noconfirm "$@" ||
    die "pacman failed; it needs a current database (pacman -Syu) and a writable system"
  say "On Arch a GPU also needs its own driver: vulkan-radeon, vulkan-intel or nvidia-utils."
}

brew_install() { brew install "$@"; }

# install_packages PURPOSE... installs those that are missing.
install_packages() {
  local manager package missing=()
  manager=$(package_manager)
  if [[ -z $manager ]]; then
    say "Found no apt, pacman or Homebrew. Going on as if your equivalents of these are installed:"
    packages_for apt "$@" | xargs >&2
    return
  fi
  for package in $(packages_for "$manager" "$@"); do
    "${manager}_has" "$package" || missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    say "Installing with $manager: ${missing[*]}"
    "${manager}_install" "${missing[@]}"
  fi
  if [[ $manager == brew ]]; then
    PATH=$PATH:$(brew --prefix)/opt/llvm/bin # Homebrew keeps clang-tidy off the PATH.
  fi
}

# Debian has no ruff, so there it comes from conda-forge.
install_ruff() {
  have ruff && return
  local folder=$PWD/.cache/conda
  if [[ ! -x $folder/bin/ruff ]]; then
    have micromamba || die "it needs ruff; put ruff on the PATH, or micromamba to install it with"
    micromamba create -q -y -p "$folder" -c conda-forge ruff
  fi
  PATH=$PATH:$folder/bin
}

# The wheel is built from the same sources as the release, and so takes its objects from ccache.
export CCACHE_DEPEND=1 CCACHE_BASEDIR=$PWD

python_tools=$PWD/.cache/python

# What builds and tests the wheel. It comes from conda-forge if there is micromamba, or else from PyPI.
install_python_tools() {
  [[ -e $python_tools/complete ]] && return
  local wanted=(scikit-build-core "nanobind<3" pytest numpy distributed)
  rm -rf "$python_tools"
  if have micromamba; then
    micromamba create -q -y -p "$python_tools" -c conda-forge python=3.12 pip pyarrow-core "${wanted[@]}"
  else
    python3 -m venv "$python_tools"
    "$python_tools/bin/python" -m pip install --quiet pyarrow "${wanted[@]}"
  fi
  touch "$python_tools/complete"
}

# build_wheel builds into build-wheel/dist, with the compiler and warnings of the build in build/.
build_wheel() {
  local settings
  install_python_tools
  read -ra settings <<<"$(sed -En 's/^(VKMR_WERROR|CMAKE_CXX_COMPILER(_LAUNCHER)?):[A-Z]+=(.+)/-Ccmake.define.\1=\3/p' \
    build/CMakeCache.txt | xargs)"
  rm -rf build-wheel/dist
  CMAKE_BUILD_PARALLEL_LEVEL=$jobs "$python_tools/bin/python" -m pip wheel --quiet --no-build-isolation \
    --no-index --wheel-dir build-wheel/dist -Cbuild-dir=build-wheel "${settings[@]}" .
}

# install_wheel FOLDER makes an environment that has the wheel, and sees the tools of the tests.
install_wheel() {
  "$python_tools/bin/python" -m venv --without-pip "$1"
  local where='import site; print(site.getsitepackages()[0])'
  "$python_tools/bin/python" -m pip --python "$1/bin/python" install --quiet --no-index build-wheel/dist/*.whl
  "$python_tools/bin/python" -c "$where" >"$("$1/bin/python" -c "$where")/tools.pth"
}

# build PRESET [CMAKE_OPTION...]
build() {
  cmake --preset "$@" "-DCMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true)"
  cmake --build --preset "$1" --parallel "$jobs"
}

# offer_help ARGUMENT... prints the comment that heads the running script, if asked to.
offer_help() {
  if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -n '2,/^$/s/^# //p' "tools/${0##*/}"
    exit 0
  fi
}
