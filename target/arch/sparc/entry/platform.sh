#!/usr/bin/env bash
# Part of reproduce.sh.
# shellcheck disable=SC2154

# With 32 bits, a call that gets its result through memory is followed by an
# `unimp`. LLVM's callee may fail to skip it, which is not the bug to show.
compile_caller() {
  run_llc "${caller_flags[@]}" -filetype=asm -o "$work/caller.s" "$here/caller.ll" || return
  find_tool CLANGXX clang++ "$clang_version"
  sed 's/^\tunimp .*/\tnop/' "$work/caller.s" |
    "$tool" "${clang_flags[@]}" -x assembler -c - -o "$work/caller.o"
}
