#!/usr/bin/env bash
# Part of reproduce.sh.
# shellcheck disable=SC2034,SC2154
if [ "$arch" = loongarch32 ]; then
  export WIDE_QEMU=${QEMU:-}
  unset QEMU
  emulator=(bash "$here/entry/qemu-loongarch32.sh")
fi
