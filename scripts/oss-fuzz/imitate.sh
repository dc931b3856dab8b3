#!/usr/bin/env bash
# usage: imitate.sh FOLDER
# Tries the OSS-Fuzz build without Docker. It builds in one Debian root, and runs
# the fuzz targets in another. Both are kept in FOLDER, so that the next run
# rebuilds only what has changed. It needs root's rights.
# ISELFUZZ_TARGETS and CMAKE_BUILD_PARALLEL_LEVEL are passed on to build.sh. See
# docs/reference/oss-fuzz.md.
set -euo pipefail
if (($# != 1)); then
  echo "usage: $0 FOLDER" >&2
  exit 2
fi
mkdir -p "$1"
folder=$(realpath "$1")
cd "$(dirname "$0")/../.."

in_root() {
  KEEP_ROOT=$folder/$1 scripts/in-debian.sh sid "${@:2}"
}

in_root builder "CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-}" \
  "ISELFUZZ_TARGETS=${ISELFUZZ_TARGETS:-}" scripts/oss-fuzz/imitation/builder.sh

# Their check of a build moves it too, to catch paths that were compiled in.
in_root runner rm -rf /tmp/moved /tmp/seeds
cp -a "$folder/builder/out" "$folder/runner/tmp/moved"
cp -a "$folder/builder/work/seeds" "$folder/runner/tmp/seeds"
in_root runner scripts/oss-fuzz/imitation/runner.sh /tmp/moved /tmp/seeds
