#!/usr/bin/env bash
# Sets up, then runs the tests. Options go to ctest.
set -euo pipefail
root=$(dirname "$0")/..
"$root/scripts/setup.sh" --tests
ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel 2 "$@"
