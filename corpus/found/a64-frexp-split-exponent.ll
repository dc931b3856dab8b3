; iselfuzz check a64-frexp-split-exponent.ll --target=aarch64:neon --selector=dag -O0 --args='<8 x half> <half 0xH0000, half 0xH0000, half 0xH0000, half 0xH0000, half 0xH0000, half 0xH0000, half 0xH0000, half 0xH3C00>, ptr 0x8092000; 0x8092000 = [x00 * 64]'
; expected: at argument 2 + 55: 00 00 00 00 00 01
; actual:   at argument 2 + 55: 38 00 00 00 00 00
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(<8 x half> %0, ptr %1) {
  %3 = call { <8 x half>, <8 x i32> } @llvm.frexp.v8f16.v8i32(<8 x half> %0)
  store { <8 x half>, <8 x i32> } %3, ptr %1, align 32
  ret void
}

declare { <8 x half>, <8 x i32> } @llvm.frexp.v8f16.v8i32(<8 x half>)
