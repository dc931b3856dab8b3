#!/usr/bin/env bash
# usage: qemu-loongarch32.sh PROGRAM
# QEMU loads no 32-bit program for LoongArch. But a 64-bit processor keeps each
# 32-bit result sign-extended, and so runs such code alike below 2 GiB. This puts
# 64-bit headers before a static program, and starts it.
set -euo pipefail
program=$1
# That of set-up, as seen from share/iselfuzz/runner/arch/loongarch/.
qemu=${WIDE_QEMU:-$(dirname -- "$0")/../../../../../libexec/iselfuzz/qemu/qemu-loongarch64}
command -v -- "$qemu" >/dev/null || qemu=$(command -v qemu-loongarch64) || {
  echo "found no qemu-loongarch64: install the Debian package qemu-user" >&2
  exit 127
}

# usage: emit SIZE NUMBER...
emit() {
  local size=$1 number i byte
  for number in "${@:2}"; do
    for ((i = 0; i < size; ++i)); do
      printf -v byte '\\x%x' $((number >> 8 * i & 255))
      printf %b "$byte"
    done
  done
}

read -r entry table _ flags _ count < <(od -An -v -tu4 -w24 -j24 -N24 -- "$program")
count=$((count & 0xFFFF))
room=65536
wide=$(mktemp)
{
  printf '\177ELF\2\1\1\0' && emit 8 0 && emit 2 2 258 && emit 4 1
  emit 8 "$entry" 64 0 && emit 4 "$flags" && emit 2 64 56 "$count" 64 0 0
  od -An -v -tu4 -w32 -j"$table" -N$((32 * count)) -- "$program" |
    while read -r type offset address _ stored size access alignment; do
      emit 4 "$type" "$access"
      emit 8 $((room + offset)) "$address" "$address" "$stored" "$size" "$alignment"
    done
  head -c $((room - 64 - 56 * count)) /dev/zero
  cat -- "$program"
} >"$wide"
chmod +x "$wide"
exec 3<"$wide"
rm "$wide"
exec "$qemu" -R 0x80000000 /dev/fd/3
