#!/usr/bin/env bash
# Installs what is missing, removes nothing, and builds build/bin/iselfuzz
# and the fuzz targets of the engines that are installed.
#   --engines also libFuzzer and AFL++
#   --tests   also what the tests need, and the test programs
#   --lint    also what scripts/lint.sh needs
# LLVM_DIR names the LLVM to link, in place of Debian's LLVM 22.
set -euo pipefail
[[ -z ${LLVM_DIR:-} || $LLVM_DIR == /* ]] || LLVM_DIR=$PWD/$LLVM_DIR
cd "$(dirname "$0")/.."

packages=(cmake ninja-build clang-22 lld-22 llvm-22
  g++ libzstd-dev zlib1g-dev libxml2-dev libz3-dev qemu-user csmith libcsmith-dev)
[[ -n ${LLVM_DIR:-} ]] || packages+=(llvm-22-dev)
# Any version of OpenMP's runtime will do, and installing one removes the others.
[[ $(dpkg-query -W -f '${db:Status-Status}\n' 'libomp5*' 2>/dev/null) =~ (^|$'\n')installed ]] ||
  packages+=(libomp-22-dev)
engines=(libclang-rt-22-dev afl++)
targets=(iselfuzz engines)
configure=()
for option in "$@"; do
  case $option in
  --engines) packages+=("${engines[@]}") ;;
  --tests)
    packages+=(llvm-22-tools libgtest-dev libgmock-dev llvm-16 llvm-19 chromium
      shellcheck "${engines[@]}")
    targets=(test-programs)
    configure=(-DBUILD_TESTING=ON)
    ;;
  --lint) packages+=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy git) ;;
  *)
    echo "usage: $0 [--engines] [--tests] [--lint]" >&2
    exit 2
    ;;
  esac
done

give_up() {
  echo "setup: $1 Install these Debian packages, or their like:" >&2
  echo "  ${missing[*]}" >&2
  exit 2
}

missing=()
if command -v dpkg-query >/dev/null; then
  for package in "${packages[@]}"; do
    status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) || true
    [[ $status == installed* ]] || missing+=("$package")
  done
else
  # With no dpkg to ask, the programs stand for the libraries too.
  for program in cmake ninja clang++-22; do
    command -v "$program" >/dev/null || missing=("${packages[@]}")
  done
fi

if ((${#missing[@]})); then
  command -v apt-get >/dev/null || give_up "this system has no apt-get."
  as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || give_up "you are not root, and there is no sudo."
    as_root=(sudo)
  fi
  echo "setup: installing ${missing[*]}" >&2
  { "${as_root[@]}" apt-get update -q &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qy --no-remove --no-install-recommends "${missing[@]}"; } >&2 ||
    give_up "apt-get failed, or would have had to remove a package."
fi

scripts/newer-qemu.sh build/libexec/iselfuzz/qemu

# All to standard error: the caller's standard output may be JSON.
if [[ ! -f build/build.ninja ]]; then
  configure=(-G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
    -DBUILD_TESTING=OFF "${configure[@]}")
fi
[[ -z ${LLVM_DIR:-} ]] || configure+=("-DLLVM_DIR=$LLVM_DIR")
# What was just installed may be an engine, which only configuring finds.
if ((${#configure[@]} || ${#missing[@]})); then
  cmake -S . -B build "${configure[@]}" >&2 || exit 2
fi
cmake --build build --parallel "$(nproc)" --target "${targets[@]}" >&2 || exit 2
