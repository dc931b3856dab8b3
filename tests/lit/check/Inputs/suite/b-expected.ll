; RUN: not llc -mtriple=riscv64 < %s

target triple = "aarch64"

define i8 @same(i8 %x) {
  ret i8 %x
}
