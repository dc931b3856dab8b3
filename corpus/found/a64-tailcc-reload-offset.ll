; iselfuzz check a64-tailcc-reload-offset.ll --target=aarch64:neon --selector=dag -O0 --function=f --args='ptr 0x8010000, [2 x i64] [i64 0, i64 0], i64 0, ptr null; 0x8010000 = [x00 * 8]'
; expected: at argument 1 + 0: 00 00 00 00
; actual:   at argument 1 + 0: 94 00 00 04
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %0, [2 x i64] %1, i64 %2, ptr %3) {
  %5 = call tailcc [2 x i64] @callee1(ptr %3, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i65 0)
  store i64 %2, ptr %0, align 8
  ret void
}

define tailcc [2 x i64] @callee1(ptr %0, i64 %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, i65 %7) {
  ret [2 x i64] zeroinitializer
}
