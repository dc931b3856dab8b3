#!/usr/bin/env bash
# usage: runner.sh OUT SEEDS
# Runs each fuzz target in OUT as OSS-Fuzz's base-runner does. It must start,
# find new coverage from its folder in SEEDS, and save and reproduce a failure.
set -euo pipefail
bugs=$(realpath "$(dirname "$0")/../../../corpus/found")
out=$1 seeds=$2
cd "$out"

# base-runner's settings, but for those that only shape a report.
ASAN_OPTIONS=detect_leaks=1:detect_stack_use_after_return=1:detect_container_overflow=1
ASAN_OPTIONS+=:detect_odr_violation=0:alloc_dealloc_mismatch=0:check_malloc_usable_size=0
ASAN_OPTIONS+=:strict_memcmp=1:handle_abort=1:handle_segv=1:handle_sigill=1:use_sigaltstack=1
ASAN_OPTIONS+=:allocator_may_return_null=1:allocator_release_to_os_interval_ms=500
ASAN_OPTIONS+=:quarantine_size_mb=10:max_uar_stack_size_log=16:fast_unwind_on_fatal=0
export ASAN_OPTIONS

# Runs $name, with its output in $log.
run() {
  local options
  mapfile -t options < <(sed -n 's/^\(.*\) = /-\1=/p' "$name.options")
  timeout 1800 "$out/$name" -- -rss_limit_mb=2560 -timeout=25 "$@" "${options[@]}" \
    </dev/null &>"$log"
}

fail() {
  tail -n 40 "$log" >&2
  echo "$name: $1" >&2
  exit 1
}

check_start() {
  run -seed=1337 -runs=4 || fail "does not start"
  grep -q 'Done 4 runs' "$log" || fail "does not finish four runs"
  # The runner has no emulator.
  ! grep 'iselfuzz: warning' "$log" | grep -v "the program 'qemu-" || fail "lacks a part"
  echo "$name: starts"
}

check_fuzzing() {
  cp -R "$seeds/$name" "$scratch/corpus"
  ISELFUZZ_ABORT_ON=none run -seed=1 -runs=200 "$scratch/corpus" || fail "dies while fuzzing"
  grep -q '^#[0-9]*\sNEW' "$log" || fail "finds no new coverage"
  echo "$name: $(grep -c '^#[0-9]*\sNEW' "$log") new inputs. $(grep '^Done' "$log")"
}

# Any of the known bugs will do, since LLVM fixes them one by one.
check_failure() {
  local -A prefix_of=([x86_64]=x86 [aarch64]=a64 [riscv64]=rv [amdgcn]=amdgcn)
  local cause target=${name#*--}
  mkdir "$scratch/bugs"
  cp "$bugs/${prefix_of[${target%-*}]}"-* "$scratch/bugs"
  ! run -seed=1 -runs=0 -artifact_prefix="$scratch/" "$scratch/bugs" || fail "finds no known bug"
  cause=$(grep '^ASSERTION FAILED' "$log") || fail "dies without a cause"
  ! run -runs=100 "$scratch"/crash-* || fail "does not reproduce its crash"
  grep -qxF "$cause" "$log" || fail "reproduces something other than: $cause"
  echo "$name: reproduces $cause"
}

for name in *.options; do
  name=${name%.options}
  scratch=$(mktemp -d)
  log=$scratch/log
  check_start
  check_fuzzing
  check_failure
  rm -r "$scratch"
done
