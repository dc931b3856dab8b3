#!/usr/bin/env bash
#SBATCH --job-name=iselfuzz
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=01:30:00
#
# One night on a Slurm cluster. Run it on a login node, not through sbatch:
#   ISELFUZZ=/shared/bin/iselfuzz slurm-nightly.sh DIR [options of `iselfuzz run`]
# It submits itself three times: to replay, as an array of shards, and to merge
# and report. That last job fails if there is a regression, or a step failed.
# keep-llc.sh, which lies beside this script, keeps the compiler for the next night.
# The nodes must see DIR and ISELFUZZ. See docs/reference/ci.md for the variables.
set -euo pipefail
trap 'exit 2' ERR

if (($# == 0)) || [[ $1 == -* ]]; then
  echo "usage: $0 DIR [options of 'iselfuzz run']" >&2
  exit 2
fi
folder=$(realpath -m -- "$1")
shift
iselfuzz=${ISELFUZZ:-iselfuzz}
jobs=(--jobs "${SLURM_CPUS_PER_TASK:-1}")
llc=(${LLC:+--llc "$LLC"})
known=(${KNOWN:+--known "$KNOWN"})

# A step that ends well leaves a file in there.
tonight=$folder.shards-${ISELFUZZ_SINCE:-}
# The compiler of the last night that checked all.
baseline=$folder.baseline

# Prints the job's id, without the cluster's name that may follow it.
submit() {
  local step=$1 submitted
  shift
  submitted=$(ISELFUZZ_STEP=$step sbatch --parsable --export=ALL "$@") || return
  echo "${submitted%%;*}"
}

case ${ISELFUZZ_STEP:-submit} in
submit)
  sleep 1 # Times are whole seconds, and the last night may have ended in this one.
  ISELFUZZ_SINCE=$(date +%s)
  export ISELFUZZ_SINCE
  if [[ -d $baseline ]] && ! "$baseline/llc" --version >/dev/null; then
    echo "$0: the compiler in $baseline does not run; delete that folder to do without" >&2
    exit 2
  fi
  tested=${LLC:-${LINKED_LLC:-}}
  if [[ -z $tested ]] || ! "$(dirname "$0")/keep-llc.sh" "$tested" "$folder.shards-$ISELFUZZ_SINCE/kept"; then
    echo "$0: tonight's compiler is not kept; LLC or LINKED_LLC must name a program for that" >&2
  fi
  replay=$(submit replay "$0" "$folder")
  shards=$(submit shard --dependency="afterany:$replay" --array="1-${SHARDS:-16}" \
    "$0" "$folder" "$@")
  report=$(submit report --dependency="afterany:$shards" "$0" "$folder")
  echo "job $report will write $folder/report.html"
  ;;
replay)
  if [[ -f $folder/campaign.json ]]; then
    "$iselfuzz" replay "$folder" "${jobs[@]}" "${llc[@]}" || (($? == 1 || $? == 3))
  fi
  mkdir -p -- "$tonight"
  touch "$tonight/replayed"
  ;;
shard)
  # Starting from what is known spares reducing it again.
  mine=$tonight/$SLURM_ARRAY_TASK_ID
  if [[ -f $folder/campaign.json ]]; then
    "$iselfuzz" merge "$folder" --out "$mine"
  fi
  "$iselfuzz" run --out "$mine" "${jobs[@]}" "${llc[@]}" "${known[@]}" \
    --time "${SECONDS_PER_SHARD:-3600}" --seed "$SLURM_ARRAY_JOB_ID" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$@" || (($? == 1))
  touch "$mine/finished"
  ;;
report)
  # The shards that failed are merged too, for what they found until then.
  shopt -s nullglob
  shards=("$tonight"/*/campaign.json)
  errors=()
  [[ -f $tonight/replayed ]] || errors+=("--error=the replay did not end well; see its log")
  for ((shard = 1; shard <= ${SHARDS:-16}; shard++)); do
    [[ -f $tonight/$shard/finished ]] ||
      errors+=("--error=shard $shard did not end well; see its log")
  done
  merged=true
  if ((${#shards[@]})) && ! "$iselfuzz" merge "${shards[@]%/*}" --out "$folder"; then
    merged=false
    errors+=("--error=the shards in $tonight could not be merged; see the last job's log")
  fi
  if [[ -d $baseline && -f $folder/campaign.json ]]; then
    "$iselfuzz" replay "$folder" "${jobs[@]}" "${llc[@]}" --since "$ISELFUZZ_SINCE" \
      --baseline "$baseline/llc" || (($? == 1 || $? == 3)) ||
      errors+=("--error=what is new could not be tried on $baseline; see the last job's log")
  fi
  status=0
  "$iselfuzz" report "$folder" --since "$ISELFUZZ_SINCE" --fail-if-new "${known[@]}" \
    --junit "$folder/junit.xml" --markdown "$folder/summary.md" "${errors[@]}" || status=$?
  if ((status <= 1)) && [[ -d $tonight/kept ]]; then
    rm -rf -- "$baseline"
    mv -- "$tonight/kept" "$baseline"
  fi
  if $merged; then rm -rf -- "$tonight"; fi
  exit "$status"
  ;;
esac
