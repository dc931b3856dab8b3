#!/usr/bin/env bash
# Builds our code with AddressSanitizer and UndefinedBehaviorSanitizer into
# build/sanitized, and runs these steps, or those that are named:
#   tests     the unit tests and most lit tests
#   campaign  a campaign of CAMPAIGN_SECONDS (180), and its report
#   parsers   each parser under libFuzzer for PARSER_SECONDS (30), after a campaign
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
build=$root/build/sanitized
iselfuzz=$build/bin/iselfuzz

# LLVM's libraries are not instrumented, so they reuse memory that the inline
# half of its allocators has poisoned. LLVM also leaks by design.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0
export UBSAN_OPTIONS=print_stacktrace=1

# Exit status 1 only means that LLVM has bugs.
finds() { "$iselfuzz" "$@" >/dev/null || (($? == 1)); }

# The engines and the CMake package need flags of their own, and some of LLVM's
# bugs depend on what lies in memory.
tests() {
  LIT_FILTER_OUT='engines/|example/package|bugs.test' \
    ctest --test-dir "$build" --output-on-failure --no-tests=error
}

campaign() {
  rm -rf "$build/campaign"
  finds run --out "$build/campaign" --time "${CAMPAIGN_SECONDS:-180}" 2>"$build/campaign.log"
  finds report "$build/campaign"
  # A report from a worker is stored as a crash.
  ! grep -rlE 'AddressSanitizer|runtime error:' "$build/campaign.log" "$build/campaign/findings"
}

# usage: fuzz PARSER SEED...
fuzz() {
  local corpus=$build/parsers/$1 seed count=0
  mkdir -p "$corpus"
  for seed in "${@:2:40}"; do cp "$seed" "$corpus/seed-$((++count))"; done
  echo -n "$1: "
  ISELFUZZ_PARSER=$1 "$build/bin/parser-fuzzer" "$corpus" -timeout=10 -artifact_prefix="$corpus-" \
    -max_total_time="${PARSER_SECONDS:-30}" 2>"$corpus.log" || failed=1
  grep -a '^Done\|^SUMMARY' "$corpus.log"
}

parsers() {
  local failed=0 stored=$build/campaign
  finds sweep --target riscv64 --opcode G_ADD --out "$build/sweep"
  "$(llvm-config-22 --bindir)/llvm-tblgen" --print-detailed-records -o "$build/records.txt" \
    tests/fuzz/seeds/records.td
  fuzz arguments tests/fuzz/seeds/arguments*
  fuzz finding "$stored"/findings/*/finding.json
  fuzz journal "$stored"/guidance/*.journal
  fuzz known tests/fuzz/seeds/known.txt
  fuzz log "$stored"/findings/*/compiler.log
  fuzz profile target/arch/*/*.yaml target/example/toy.yaml
  fuzz reached "$stored"/guidance/reached
  fuzz run "$stored"/runs/*.json
  fuzz simulator tests/fuzz/seeds/simulator.txt
  fuzz sweep "$build"/sweep/sweep.json
  fuzz tablegen "$build"/records.txt
  fuzz witnesses "$stored"/guidance/*.witnesses
  return "$failed"
}

(($#)) || set -- tests campaign parsers
for step; do
  [[ $step =~ ^(tests|campaign|parsers)$ ]] || {
    echo "usage: $0 [tests] [campaign] [parsers]" >&2
    exit 2
  }
done
scripts/setup.sh --tests
cmake -S . -B "$build" -G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_CXX_FLAGS="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
cmake --build "$build" --target test-programs parser-fuzzer
for step; do "$step"; done
