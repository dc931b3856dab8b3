#!/usr/bin/env bash
# Part of reproduce.sh: links with wasm-ld and runs under node. WASM_LD and NODE
# name them.
# shellcheck disable=SC2034,SC2154

# llvm-objcopy cannot make such a symbol global.
hidden_symbol=$local_symbol local_symbol=

build_driver() {
  objects=()
  compile_sources "$here/driver.cpp" "$here"/entry/*.cpp
  if [ -n "$hidden_symbol" ]; then
    { cat "$here/$case" && printf '\nmodule asm ".globl \\22%s\\22"\n' "$hidden_symbol"; } >"$work/case.ll"
    run_llc "${flags[@]}" -filetype=obj -o "$work/case.o" "$work/case.ll" || cannot_compile "$case"
  fi
  # The backend renames a main without parameters, and wraps it in one with.
  if grep -q __original_main "$work/case.o"; then
    sed -E 's/@main([^-$.[:alnum:]_]|$)/@__original_main\1/' "$here/caller.ll" >"$work/caller.ll"
    run_llc "${caller_flags[@]}" -filetype=obj -o "$work/caller.o" "$work/caller.ll" ||
      cannot_compile caller.ll
  fi
}

# A call with the wrong signature only draws a warning, and then traps.
link_program() {
  find_tool WASM_LD "${linker[0]}" "$clang_version"
  "$tool" "${linker[@]:1}" "@$here/entry/linker-flags" --fatal-warnings --export-table \
    --export=iselfuzz_start "$work"/{case,caller}.o "${objects[@]}" -o "$work/program"
}

# usage: run_under COMPILER OUTPUT
run_under() {
  (
    ulimit -t $((run_seconds + 1))
    "${emulator[@]}" "$here/entry/run.cjs" "$work/program" "$1" >"$2" </dev/null
    exit
  ) 2>"$work/run.log"
}

run() {
  local status reason
  emulator[0]=$(first_program "${NODE:-$emulator_path}" "${NODE:-${emulator[0]}}") ||
    cannot_tell "found no ${emulator[0]}; set NODE"
  run_under liftoff "$work/output"
  status=$? reason=$(tail -n 1 "$work/run.log")
  # 32 more than SIGTRAP, SIGSEGV, a changed register and SIGILL.
  case $status in
  37 | 43) reason="the code must return, but ends so: $reason" ;;
  95) reason="the code changes the stack pointer" ;;
  137 | 152) reason="the code must return, but still runs after $run_seconds s" ;;
  36) cannot_tell "$reason" ;;
  0) ;;
  *) cat "$work/run.log" && cannot_tell "node ends with status $status" ;;
  esac
  # V8's two compilers hardly share a fault. Their NaNs may differ, so the
  # second output is held to expected.txt, and not to the first.
  run_under turbofan "$work/output.turbofan"
  [ $? -eq "$status" ] || cannot_tell "node's two compilers disagree"
  [ "$status" -eq 0 ] || bug_shows "$reason"
  (compare) >/dev/null
  status=$?
  mv "$work/output.turbofan" "$work/output"
  (compare) >/dev/null
  [ $? -eq "$status" ] || cannot_tell "node's two compilers disagree"
}
