; iselfuzz check a64-trunc-store-v3i64.ll --target=aarch64:neon --selector=dag -O0 --args='ptr 0x8030010, <3 x i64> <i64 0, i64 0, i64 0>; 0x8030010 = [x00000000]'
; expected: at argument 1 + 1: 00
; actual:   at argument 1 + 1: 80
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %0, <3 x i64> %1) {
  %3 = trunc <3 x i64> %1 to <3 x i8>
  store <3 x i8> %3, ptr %0, align 4
  ret void
}
