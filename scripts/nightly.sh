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

# However this night ends, the last one's reports must not pass for its own.
rm -f -- "$out/report.html" "$out/junit.xml" "$out/summary.md"

if [[ -z ${ISELFUZZ:-} ]]; then
  "$(dirname "$0")/setup.sh"
  ISELFUZZ=$(dirname "$0")/../build/bin/iselfuzz
fi

# Times are whole seconds, and the last night may have ended within this one.
sleep 1
tonight=$(date +%s)
# A night with an error leaves this file, so the next reports its findings too.
unreported=$out/unreported-since
mkdir -p -- "$out"
[[ -s $unreported ]] || echo "$tonight" >"$unreported"
since=$(<"$unreported")

report() {
  "$ISELFUZZ" report "$out" --since "$since" --errors-since "$tonight" \
    --junit "$out/junit.xml" --markdown "$out/summary.md" "$@"
}

errors=()
running=
# shellcheck disable=SC2317  # The traps call it.
stop() {
  errors+=("--error=the night was stopped by SIG$1")
  if [[ $running ]]; then kill "$running" 2>/dev/null || true; fi
}
trap 'stop INT' INT
trap 'stop TERM' TERM
trap 'stop HUP' HUP

# usage: step STATUSES SUBCOMMAND ARGUMENT...
# Any other exit status is an error, told with the step's last line. Standard
# output is the report's, so all else goes to standard error.
step() {
  local fine=$1 log line last='' status=0
  shift
  exec {log}< <(trap - ERR && exec "$ISELFUZZ" "$@" 2>&1)
  running=$!
  while IFS= read -r -u "$log" line; do
    printf '%s\n' "$line" >&2 || true
    last=$line
  done
  exec {log}<&-
  wait "$running" || status=$?
  running=
  if ((status > 128)); then
    errors+=("--error=$1 was killed by SIG$(kill -l "$status")")
  elif [[ " $fine " != *" $status "* ]]; then
    errors+=("--error=$1 ended with status $status: ${last:0:2000}")
  fi
}

# Old findings make both steps exit with 1.
if [[ -f $out/campaign.json ]]; then
  # These reports stay if the night is killed outright.
  report --error "the night has not finished: it was killed, or is still going" \
    "${for_report[@]}" &>/dev/null || true
  ((${#errors[@]})) || step "0 1 3" replay "$out" "${for_replay[@]}"
fi
((${#errors[@]})) || step "0 1" run "${limit[@]}" "${seed[@]}" "$@"

status=0
report --fail-if-new "${for_report[@]}" "${errors[@]}" || status=$?
((status <= 1))
rm -f -- "$unreported"
exit "$status"
