#!/usr/bin/env bash
# Sets up, then runs a campaign with the options of `iselfuzz run`. By default it
# takes a minute and stores its findings in iselfuzz-out.
set -euo pipefail
root=$(dirname "$0")/..

out=(--out iselfuzz-out)
setup=()
for option in "$@"; do
  case $option in
  --out | --out=* | -out | -out=*) out=() ;;
  --engine | --engine=* | -engine | -engine=*) setup=(--engines) ;;
  esac
done
"$root/scripts/setup.sh" "${setup[@]}"
exec "$root/build/bin/iselfuzz" run "${out[@]}" "$@"
