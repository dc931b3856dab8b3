#!/usr/bin/env bash
# Shows one bug of LLVM with stock tools.
#
# Exit status: 1 the bug shows, 0 it does not, 125 cannot tell.
# Environment: LLC, LLVM_MC, LD_LLD, LD, LLVM_OBJCOPY, CLANGXX and QEMU name the
# tools. TIME_LIMIT (seconds of CPU) and MEMORY_LIMIT (KiB, or "unlimited")
# bound llc. KEEP names a folder for the files that are made on the way.
# shellcheck disable=SC2016,SC2034,SC2154,SC2317
set -u
export LC_ALL=C LLVM_DISABLE_SYMBOLIZATION=1
ulimit -c 0

#@SETTINGS

finish() {
  printf '%s\n' "$2"
  exit "$1"
}
bug_shows() { finish 1 "The bug shows: $1"; }
no_bug() { finish 0 "The bug does not show: $1"; }
cannot_tell() { finish 125 "Cannot tell: $1"; }

# Prints the first of its arguments that is a program.
first_program() {
  local name
  for name; do
    command -v -- "$name" && return
  done
  return 1
}

here=$(dirname -- "$(realpath -- "$0")")
if [ -n "${KEEP:-}" ]; then
  work=$KEEP
  mkdir -p -- "$work" || cannot_tell "cannot make $work"
else
  work=$(mktemp -d) || cannot_tell "cannot make a temporary folder"
  trap 'rm -rf -- "$work"' EXIT
fi

[ -z "${LLC:-}" ] || llc_choices=("$LLC")
llc=$(first_program "${llc_choices[@]}") ||
  cannot_tell "found no ${llc_choices[*]}; set LLC"
printf '%s: %s\n' "$llc" "$("$llc" --version | grep -o 'LLVM version.*')"

# Runs llc within its limits, and leaves what it prints in $work/llc.log. The
# soft limit comes first, so that llc can still say which pass it was in.
run_llc() {
  local seconds=${TIME_LIMIT:-$llc_seconds}
  (
    ulimit -t $((seconds + 5)) && ulimit -S -t "$seconds" &&
      ulimit -v "${MEMORY_LIMIT:-$llc_kibibytes}" || exit 125
    "$llc" "$@" >"$work/llc.log" 2>&1
    exit
  ) 2>/dev/null
}

log_has() { grep -a -q -E -e "$1" "$work/llc.log"; }

# Compiles the case, or its twin in older syntax if this llc cannot read it.
run_llc_on_case() {
  run_llc "${flags[@]}" "$@" "$here/$case"
  local status=$?
  if [[ $status -ne 0 && -f $here/older.ll ]] && log_has '\.ll:[0-9]+:[0-9]+: error'; then
    echo "llc cannot read $case, so it gets older.ll"
    case=older.ll
    run_llc "${flags[@]}" "$@" "$here/$case"
    return
  fi
  return "$status"
}

# Shows the start and the end of llc's log.
show_log() {
  awk '{ line[NR] = substr($0, 1, 300) }
       END { for (i = 1; i <= NR; ++i)
               if (i <= 25 || i > NR - 15) print line[i]
               else if (i == 26) print "..." }' "$work/llc.log" |
    tr -c '[:print:]\t\n' '?'
}
