# shellcheck shell=bash disable=SC2154
# This code has never been run. The MIR in wrong-mir.txt was interpreted, and
# gave the wrong result that issue.md shows. So this script tells only whether
# llc still makes that very MIR: different MIR need not be right.

# Joins the lines, without their indentation, so that they can be sought as one.
flatten() { sed -e 's/^[[:space:]]*//' -e '/^$/d' "$1" | tr '\n' '\r'; }

[ -s "$here/wrong-mir.txt" ] || cannot_tell "wrong-mir.txt is missing"
run_llc_on_case "${print_flags[@]}"
status=$?
tr -c '[:print:]\t\n' '?' <"$work/llc.log"
[ "$status" -eq 0 ] || cannot_tell "llc cannot compile $case"
[ -s "$work/llc.log" ] || cannot_tell "llc does not run the pass at fault"

[[ $(flatten "$work/llc.log") == *$'\r'"$(flatten "$here/wrong-mir.txt")"* ]] &&
  bug_shows "$claim"
no_bug "llc makes other MIR now, which this script cannot judge"
