#!/usr/bin/env bash
set -euo pipefail
# An instrumented LLVM with all four backends is too much for a hosted runner.
export ISELFUZZ_TARGETS=x86_64
exec "$SRC/iselfuzz/scripts/oss-fuzz/build.sh"
