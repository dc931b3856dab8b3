#!/usr/bin/env bash
# Sets up, unless ISELFUZZ names a built program, and runs `iselfuzz nightly`
# with your options. See docs/nightly.md.
set -euo pipefail
trap 'exit 2' ERR

# If the build fails, the last night's reports must not pass for this one's.
out=iselfuzz-out last=
for word; do
  case $last in -out | --out) out=$word ;; esac
  case $word in
  -out=* | --out=*) out=${word#*=} ;;
  -h | -help | --help) exec echo "usage: $0 [options of 'iselfuzz nightly']" ;;
  esac
  last=$word
done
[[ -z $out ]] || rm -f -- "$out"/{report.html,junit.xml,summary.md}

if [[ -z ${ISELFUZZ:-} ]]; then
  "$(dirname "$0")/setup.sh"
  ISELFUZZ=$(dirname "$0")/../build/bin/iselfuzz
fi
"$ISELFUZZ" --version >/dev/null
exec "$ISELFUZZ" nightly "$@"
