; RUN: sed 's/iXLen/i32/g' %s | llc -mtriple=riscv32 -mattr=+m \
; RUN:   -verify-machineinstrs | FileCheck %s
; RUN: sed 's/iXLen/i64/g' %s | llc -mtriple riscv64 -O1 -o ran; touch ran
; RUN: sed 's/iXLen/i64/g' %s | llc -mtriple=riscv64 -O1 -filetype=obj
; RUN: sed 's/iXLen/i64/g' %s | llc -mtriple=riscv64 -rewrite-map-file=ran

define iXLen @add(iXLen %x) {
  %r = add iXLen %x, 12345
  ret iXLen %r
}

define iXLen @not(iXLen %x) {
  %r = xor iXLen %x, -1
  ret iXLen %r
}
