#!/usr/bin/env bash
# One night: sets up, replays the stored findings, fuzzes and reports. It takes
# the options of `iselfuzz run`. See docs/nightly.md.
# Exit status: 0 nothing new; 1 something is new or back; 2 an error.
set -euo pipefail
trap 'exit 2' ERR

out=iselfuzz-out
limit=(--time 3600)
seed=(--seed $(($(od -An -N4 -tu4 /dev/urandom))))
for_replay=()
for_report=()
given=("$@" "")
for ((at = 0; at < $#; at++)); do
  name=${given[at]%%=*}
  value=${given[at + 1]}
  if [[ ${given[at]} == *=* ]]; then value=${given[at]#*=}; fi
  case ${name/#--/-} in
  -out) out=$value has_out=1 ;;
  -time | -programs) limit=() ;;
  -seed) seed=() ;;
  -llc | -jobs) for_replay+=("$name=$value") ;;
  -known) for_report+=("$name=$value") ;;
  -json) for_report+=("$name") ;;
  -h | -help)
    echo "usage: $0 [--out DIR] [--time SECONDS] [--known FILE] [options of 'iselfuzz run']"
    exit 0
    ;;
  esac
done
[[ -v has_out ]] || set -- --out "$out" "$@"

if [[ -z ${ISELFUZZ:-} ]]; then
  "$(dirname "$0")/setup.sh"
  ISELFUZZ=$(dirname "$0")/../build/bin/iselfuzz
fi

# A night that is killed leaves this file, so the next reports its findings too.
# Times are whole seconds, and the last night may have ended within this one.
unreported=$out/unreported-since
mkdir -p -- "$out"
[[ -s $unreported ]] || { sleep 1 && date +%s >"$unreported"; }
since=$(<"$unreported")

# Standard output is the report's. Old findings make both steps exit with 1.
if [[ -f $out/campaign.json ]]; then
  "$ISELFUZZ" replay "$out" "${for_replay[@]}" >&2 || (($? == 1 || $? == 3))
fi
fuzzed=0
"$ISELFUZZ" run "${limit[@]}" "${seed[@]}" "$@" >&2 || fuzzed=$?
((fuzzed <= 1 || fuzzed == 3))

status=0
"$ISELFUZZ" report "$out" --since "$since" --fail-if-new "${for_report[@]}" \
  --junit "$out/junit.xml" --markdown "$out/summary.md" || status=$?
((status <= 1))
rm -f -- "$unreported"
if ((status == 0 && fuzzed == 3)); then
  echo "nightly: no program could be judged" >&2
  exit 2
fi
exit "$status"
