# shellcheck shell=bash disable=SC2154
# The bug is wrong code. The driver lays out the input, calls the case through
# caller.ll and writes out the results, which must be as in expected.txt.

# usage: find_tool VARIABLE NAME [VERSION]
# Only llc is under test, so the other tools may come from any recent LLVM.
find_tool() {
  local choices=("$2-${3:-$tools_version}" "$(dirname -- "$(realpath -- "$llc")")/$2" "$2")
  [ -z "${!1:-}" ] || choices=("${!1}")
  tool=$(first_program "${choices[@]}") || cannot_tell "found no $2; set $1"
}

cannot_compile() {
  show_log
  cannot_tell "llc cannot compile $1"
}

link_program() {
  if [ "${linker[0]}" = ld.lld ]; then
    find_tool LD_LLD ld.lld "$clang_version"
  else
    find_tool LD "${linker[0]}" "$clang_version"
  fi
  [ ! -e "$here/thread.ld" ] || set -- -z norelro -T "$here/thread.ld" "$@"
  "$tool" "${linker[@]:1}" -static -e iselfuzz_start "$base_flag" \
    "$work"/{case,caller}.o "${objects[@]}" "$@" -o "$work/program"
}

# Adds to $objects. Optimized as the runner is, so that they leave the same in
# scratch registers.
compile_sources() {
  local source
  find_tool CLANGXX clang++ "$clang_version"
  for source; do
    objects+=("$work/${#objects[@]}-${source##*/}.o")
    "$tool" "${clang_flags[@]}" -I "$here/runtime" -c "$source" -o "${objects[-1]}" ||
      cannot_tell "cannot compile $source"
  done
}

# No installed library has helpers such as __divti3 and fmodf for every ABI.
link_with_helpers() {
  compile_sources "$here"/runtime/*.cpp
  # On RISC-V, LLVM 16 passes a half to this helper as an integer.
  if grep -qE 'rv(32|64)i2p0' "$work/case.o"; then
    objects+=("--defsym=__extendhfsf2=__gnu_h2f_ieee")
  fi
  link_program
}

compile_caller() {
  run_llc "${caller_flags[@]}" -filetype=obj -o "$work/caller.o" "$here/caller.ll"
}

build_driver() {
  objects=()
  if [ -e "$here/driver.cpp" ]; then
    compile_sources "$here/driver.cpp" "$here"/entry/*.cpp
    return
  fi
  objects=("$work/driver.o")
  find_tool LLVM_MC llvm-mc
  "$tool" "${assembler_flags[@]}" -filetype=obj "$here/driver.s" \
    -o "$work/driver.o" || cannot_tell "cannot assemble driver.s"
}

build() {
  run_llc_on_case -filetype=obj -o "$work/case.o" || cannot_compile "$case"
  compile_caller || cannot_compile caller.ll
  build_driver
  if [ -n "$local_symbol" ]; then
    find_tool LLVM_OBJCOPY llvm-objcopy
    "$tool" --globalize-symbol="$local_symbol" "$work/case.o"
  fi
  (link_program) &>/dev/null || link_with_helpers || cannot_tell "cannot link"
}

run() {
  if [ ${#emulator[@]} -eq 0 ] && [[ -n ${QEMU:-} || $(uname -m) != "$arch" ]]; then
    emulator=("qemu-$arch" -cpu max)
  fi
  if [ ${#emulator[@]} -ne 0 ]; then
    # The one that showed the bug may be newer than the one on PATH.
    emulator[0]=$(first_program "${QEMU:-$emulator_path}" "${QEMU:-${emulator[0]}}") ||
      cannot_tell "found no emulator for $arch; set QEMU"
  fi
  (
    ulimit -t "$run_seconds"
    "${emulator[@]}" "$work/program" >"$work/output" </dev/null
    exit
  ) 2>"$work/run.log"
  local status=$? signal=
  [ "$status" -le 128 ] || signal=$(kill -l "$status" 2>/dev/null)
  # QEMU turns its own failed assertion into a fault of the program.
  ! grep -a 'Assertion\|should not be reached\|QEMU internal' "$work/run.log" ||
    cannot_tell "the emulator gives up"
  case $signal in
  SEGV | BUS | FPE | TRAP | SYS) bug_shows "the code must return, but dies of SIG$signal" ;;
  XCPU | KILL) bug_shows "the code must return, but still runs after $run_seconds s" ;;
  ILL)
    # A deliberate trap looks just like an instruction that the processor lacks.
    [ -z "$traps" ] || bug_shows "the code must return, but traps"
    cannot_tell "this processor or emulator lacks an instruction"
    ;;
  esac
  [ "$status" -ne 63 ] || bug_shows "the code changes a callee-saved register"
  [ "$status" -eq 0 ] && return
  cat "$work/run.log"
  cannot_tell "the program ends with status $status"
}

# Compares $actual with the row that was read, and shows both if need be.
compare_row() {
  local i wanted='' differs=0 payload=0 got want care
  for ((i = 0; i < ${#actual}; ++i)); do
    got=$((16#${actual:i:1})) want=$((16#${value:i:1})) care=$((16#${mask:i:1}))
    differs=$((differs | ((got ^ want) & care)))
    [ "$nan" = - ] || payload=$((payload | (got & 16#${nan:i:1})))
    if [ "$care" -eq 0 ]; then wanted+='?'; else wanted+=${value:i:1}; fi
  done
  if [ "$nan" != - ]; then
    wanted+=" (a NaN)"
    [ "$payload" -ne 0 ] || differs=1
  fi
  [[ $differs -ne 0 || $kind == number ]] || return 0
  printf '%s\n  expected %s\n  actual   %s' "$label" "$wanted" "$actual"
  if [ "$differs" -eq 0 ]; then echo; else echo '  <-- wrong'; fi
  [ "$differs" -eq 0 ]
}

compare() {
  local kind value mask nan label actual rest wrong=
  od -An -v -tx1 "$work/output" | tr -d ' \n' >"$work/output.hex"
  [ -r "$here/expected.txt" ] || cannot_tell "expected.txt is missing"
  while read -r kind value mask nan label; do
    [ "$kind" != '#' ] || continue
    read -r -N "${#value}" -u 3 actual || cannot_tell "the output is too short"
    if [[ $kind == number && $byte_order == little ]]; then
      rest=$actual actual=
      while [ -n "$rest" ]; do actual=${rest:0:2}$actual rest=${rest:2}; done
    elif [[ $kind == bytes && $actual == "$value" ]]; then
      continue
    fi
    compare_row || wrong=yes
  done <"$here/expected.txt" 3<"$work/output.hex"
  [ -z "$wrong" ] || bug_shows "$claim"
  no_bug "every defined bit is right"
}

# An architecture may have other functions for some steps.
# shellcheck source=/dev/null
[ ! -e "$here/entry/platform.sh" ] || source "$here/entry/platform.sh"

build
printf 'input: %s\n' "$input"
run
compare
