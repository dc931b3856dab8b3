; iselfuzz check a64-be-store-high-half.ll --target=aarch64_be:neon --selector=dag -O0 --args='<4 x i32> <i32 0, i32 0, i32 0, i32 1>, ptr 0x80d0008; 0x80d0008 = [x00 * 8]'
; expected: at argument 2 + 3: 00 00 00 00 01
; actual:   at argument 2 + 3: 01 00 00 00 00
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define void @f(<4 x i32> %0, ptr %1) {
  %3 = shufflevector <4 x i32> %0, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  store <2 x i32> %3, ptr %1, align 8
  ret void
}
