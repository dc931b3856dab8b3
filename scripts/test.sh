#!/usr/bin/env bash
# Sets up, then runs the tests. Options go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh --tests
ctest --test-dir build --output-on-failure --no-tests=error "$@"
