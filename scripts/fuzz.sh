#!/usr/bin/env bash
# Sets up, then runs a campaign with the options of `iselfuzz run`. By default it
# takes a minute and stores its findings in iselfuzz-out.
set -euo pipefail
root=$(dirname "$0")/..
"$root/scripts/setup.sh"

out=(--out iselfuzz-out)
for option in "$@"; do
  case $option in --out | --out=* | -out | -out=*) out=() ;; esac
done
exec "$root/build/bin/iselfuzz" run "${out[@]}" "$@"
