# shellcheck shell=bash disable=SC2154
# The bug was not seen by running the code, but by following the function
# through the backend, as issue.md tells. So this script tells only whether llc
# still makes the very code of wrong.s: different code need not be right.

# Keeps the lines that make code or data, without their comments.
code_of() {
  COMMENT=$comment awk '
    /^[ \t]*\.amdgpu_metadata/ { exit }
    { at = index($0, ENVIRON["COMMENT"]); if (at) $0 = substr($0, 1, at - 1); $1 = $1; print }
  ' "$1" | grep -a -E -e "$telling_line"
}

[ -s "$here/wrong.s" ] || cannot_tell "wrong.s is missing"
if ! run_llc_on_case -asm-verbose=false -o "$work/case.s"; then
  show_log
  cannot_tell "llc cannot compile $case"
fi
code_of "$work/case.s" >"$work/code"
tr -c '[:print:]\t\n' '?' <"$work/code"

code_of "$here/wrong.s" | cmp -s - "$work/code" && bug_shows "$claim"
no_bug "llc makes other code now, which this script cannot judge"
