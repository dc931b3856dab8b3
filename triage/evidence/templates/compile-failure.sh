# shellcheck shell=bash disable=SC2154
# The bug is that llc fails, and in one particular way.

run_llc_on_case -verify-machineinstrs="$verify" -filetype="$file_type" -o "$work/case.o"
status=$?
show_log
[ "$status" -ne 0 ] || no_bug "llc compiles $case"

signal=
[ "$status" -le 128 ] || signal=$(kill -l "$status" 2>/dev/null)
ending=error
if [[ $signal =~ ^(XCPU|KILL)$ ]] || log_has 'out of memory|std::bad_alloc'; then
  ending=exhaustion
elif [ -n "$signal" ] && ! log_has 'LLVM ERROR:'; then
  ending=signal
fi

[ "$ending" = "$wanted_ending" ] ||
  cannot_tell "llc fails in another way, with status $status"
for pattern in "${wanted_patterns[@]}"; do
  log_has "$pattern" || cannot_tell "llc fails, but does not say: $pattern"
done
bug_shows "$claim"
