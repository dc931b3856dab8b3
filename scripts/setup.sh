#!/usr/bin/env bash
# Installs what is missing, removes nothing, and builds build/bin/iselfuzz
# and the fuzz targets of the engines that are installed.
#   --engines also libFuzzer and AFL++
#   --tests   also what the tests need, and the test programs
#   --lint    also what scripts/lint.sh needs
# LLVM_DIR names the LLVM to link, in place of the system's newest.
set -euo pipefail
[[ -z ${LLVM_DIR:-} || $LLVM_DIR == /* ]] || LLVM_DIR=$PWD/$LLVM_DIR
cd "$(dirname "$0")/.."
source scripts/packages.sh

for option in "$@"; do
  [[ $option =~ ^--(engines|tests|lint)$ ]] || give_up "usage: $0 [--engines] [--tests] [--lint]"
done

cached() { sed -n "s/^$1:[A-Z]*=//p" build/CMakeCache.txt 2>/dev/null || true; }

# A build folder keeps its LLVM and its compiler.
llvm_dir=${LLVM_DIR:-$(cached LLVM_DIR)}
compiler=$(cached CMAKE_CXX_COMPILER)
[[ $llvm_dir == /* ]] || llvm_dir=
needed=(cmake ninja-build g++ libzstd-dev zlib1g-dev libxml2-dev libz3-dev qemu-user)
if [[ -z $llvm_dir ]]; then
  version=$(choose_version llvm-%s-dev)
  needed+=("llvm-$version-dev" "llvm-$version")
  # Elsewhere CMake looks for it.
  ! has_dpkg || LLVM_DIR=/usr/lib/llvm-$version
elif [[ -n $compiler ]]; then
  version=$(clang_version "$compiler")
else
  version=$(choose_version clang-%s)
fi
if [[ -z $compiler ]]; then
  compiler=clang++-$version
  ! command -v "$compiler" >/dev/null && [[ $(clang_version clang++) == "$version" ]] && compiler=clang++
fi
command -v "$compiler" >/dev/null || needed+=("clang-$version")
command -v "ld.lld-$version" >/dev/null || needed+=("lld-$version")
# Any version of OpenMP's runtime will do, and installing one removes the others.
is_installed 'libomp5*' || needed+=("$(first_offered "libomp-$version-dev" libomp-dev)")

optional=(csmith libcsmith-dev)
engines=("libclang-rt-$version-dev" afl++)
targets=(iselfuzz engines)
configure=()
for option in "$@"; do
  case $option in
  --engines) optional+=("${engines[@]}") ;;
  --tests)
    needed+=("llvm-$version-tools" libgtest-dev libgmock-dev "${engines[0]}")
    # What only some targets need.
    needed+=(binutils-{powerpc64,sparc64}-linux-gnu libsimavr-dev mspdebug)
    command -v node >/dev/null || needed+=(nodejs)
    optional+=(llvm-16 llvm-19 chromium shellcheck afl++)
    targets=(test-programs)
    configure=(-DBUILD_TESTING=ON)
    ;;
  # Each version formats a little differently.
  --lint) needed+=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy git) ;;
  esac
done

if has_dpkg; then
  install_needed "${needed[@]}"
  # The headers of C and C++ files that are checked for AArch64 and RISC-V.
  gcc=$(g++ -dumpversion 2>/dev/null || true)
  install_optional {libc6,"libstdc++-$gcc"}-dev-{arm64,riscv64}-cross "${optional[@]}"
elif ! command -v cmake >/dev/null || ! command -v ninja >/dev/null || ! command -v "$compiler" >/dev/null; then
  give_up "this system has no dpkg. Install the like of these Debian packages: ${needed[*]}"
fi

scripts/newer-qemu.sh build/libexec/iselfuzz/qemu

# All to standard error: the caller's standard output may be JSON.
if [[ ! -f build/build.ninja ]]; then
  configure=(-G Ninja "-DCMAKE_C_COMPILER=${compiler/clang++/clang}" "-DCMAKE_CXX_COMPILER=$compiler"
    -DBUILD_TESTING=OFF "${configure[@]}")
fi
[[ -z ${LLVM_DIR:-} ]] || configure+=("-DLLVM_DIR=$LLVM_DIR")
# What was just installed may be an engine, which only configuring finds.
if ((${#configure[@]} || installed_any)); then
  cmake -S . -B build "${configure[@]}" >&2 || exit 2
fi
cmake --build build --parallel "$(nproc)" --target "${targets[@]}" >&2 || exit 2
