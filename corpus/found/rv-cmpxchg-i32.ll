; iselfuzz check rv-cmpxchg-i32.ll --target=riscv64 -mattr=+a --selector=gisel -O0 --args='ptr 0x8050000, i32 4, i32 0; 0x8050000 = [x04000000]'
; expected: at argument 1 + 0: 00
; actual:   at argument 1 + 0: 04
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @f(ptr %0, i32 %1, i32 %2) {
  %4 = cmpxchg ptr %0, i32 %1, i32 %2 acq_rel acquire, align 4
  ret void
}
