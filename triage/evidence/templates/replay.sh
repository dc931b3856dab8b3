#!/usr/bin/env bash
# Shows one bug that stock tools cannot: it takes a backend or a simulator that
# only iselfuzz drives.
#
# Exit status: 1 the bug shows, 0 it does not, 125 cannot tell.
# Environment: ISELFUZZ names the program, and LLC an llc for it to test.
# shellcheck disable=SC2016,SC2154
set -u

#@SETTINGS

finish() {
  printf '%s\n' "$2"
  exit "$1"
}

iselfuzz=$(command -v -- "${ISELFUZZ:-$program}") ||
  finish 125 "Cannot tell: found no ${ISELFUZZ:-$program}; set ISELFUZZ"
llc=${LLC:-$llc}

# A replay writes its outcome into the folder, so it gets a copy.
work=$(mktemp -d) || finish 125 "Cannot tell: cannot make a temporary folder"
trap 'rm -rf -- "$work"' EXIT
cp -R -- "$(dirname -- "$(realpath -- "$0")")" "$work/finding" ||
  finish 125 "Cannot tell: cannot copy the finding"

"$iselfuzz" replay "$work/finding" --jobs 1 ${llc:+--llc "$llc"} >"$work/log"
case $? in
0) finish 0 "The bug does not show" ;;
1)
  cat "$work/finding/summary.txt"
  finish 1 "The bug shows: $claim"
  ;;
esac
cat "$work/log"
finish 125 "Cannot tell: the case cannot be judged"
