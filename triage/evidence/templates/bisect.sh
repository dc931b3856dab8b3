#!/usr/bin/env bash
# For `git bisect run`, in a checkout of llvm-project: builds llc and runs
# reproduce.sh with it. A commit that cannot be built or judged is skipped.
#
#   git bisect start BAD GOOD
#   git bisect run /path/to/bisect.sh
#
# To find the commit that fixed the bug:
#
#   git bisect start --term-old=broken --term-new=fixed FIXED BROKEN
#   git bisect run /path/to/bisect.sh --find-fix
#
# BUILD names the build folder, and CMAKE_FLAGS adds to CMake's arguments.
# shellcheck disable=SC2154
set -u

#@SETTINGS

# A status above 127 ends the bisection.
if [[ $# -gt 1 || ${1:---find-fix} != --find-fix || ! -f llvm/CMakeLists.txt ]]; then
  echo "usage, at the top of llvm-project: $0 [--find-fix]" >&2
  exit 128
fi

build=${BUILD:-build-bisect}
read -r -a more_flags <<<"${CMAKE_FLAGS:-}"
cmake -S llvm -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
  -DLLVM_TARGETS_TO_BUILD="$backend" -DLLVM_ENABLE_ASSERTIONS="$assertions" \
  -DLLVM_INCLUDE_TESTS=OFF -DLLVM_INCLUDE_BENCHMARKS=OFF "${more_flags[@]}" &&
  cmake --build "$build" --target llc || exit 125

LLC=$build/bin/llc bash "$(dirname -- "$(realpath -- "$0")")/reproduce.sh"
status=$?
[ "$status" -le 1 ] || exit 125
if [ $# -eq 1 ]; then exit $((1 - status)); fi
exit "$status"
