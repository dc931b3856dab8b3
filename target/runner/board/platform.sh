# shellcheck shell=bash disable=SC2154
# The driver is a program for the host, which links the objects and runs them in
# a simulator: simavr's library, or mspdebug. MSPDEBUG may name the latter.

build_driver() {
  local source sources=()
  for source in "$here"/entry/*.cpp; do
    [[ $source == */Serve.cpp ]] || sources+=("$source")
  done
  # What driver.cpp declares is in the simulated program, and is found by name.
  sed -E 's/^extern "C" .* (\w+)(\[\])?;$/const Symbol \1{"\1"};/' \
    "$here/driver.cpp" >"$work/driver.cpp"
  find_tool CLANGXX "${linker[0]}" "$clang_version"
  "$tool" -std=c++20 -w -fno-builtin -ffp-contract=off -I "$here" -I "$here/runtime" \
    "$work/driver.cpp" "${sources[@]}" "$here/runtime/Transcendental.cpp" \
    "${linker[@]:1}" -o "$work/program" || cannot_tell "cannot compile the driver"
}

link_program() { :; }

run() {
  if [ "$arch" = msp430 ]; then
    emulator[0]=$(first_program "${MSPDEBUG:-$emulator_path}" "${MSPDEBUG:-mspdebug}") ||
      cannot_tell "found no mspdebug; set MSPDEBUG"
  fi
  "$work/program" "$run_seconds" "$work"/{case,caller}.o "${emulator[@]}" \
    >"$work/output" 2>"$work/run.log" </dev/null
  case $? in
  0) ;;
  3) bug_shows "the code must return, but ends so: $(<"$work/run.log")" ;;
  *) cannot_tell "the code cannot be run: $(<"$work/run.log")" ;;
  esac
}
