; iselfuzz check a64-return-v2i149.ll --target=aarch64:neon --selector=gisel -O0 --function=f --args='i64 0, i64 0'
; expected: i149 1
; actual:   i149 18446744073709551616
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i149 @f(i64 %0, i64 %1) {
  %3 = call <2 x i149> @callee1(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %1, i64 %0, i64 %0, i64 %0, i64 0)
  %4 = extractelement <2 x i149> %3, i64 1
  ret i149 %4
}

define internal <2 x i149> @callee1(i64 %0, i64 %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, i64 %7, i64 %8, i64 %9, i64 %10, i64 %11, i64 %12, i64 %13, i64 %14) {
  ret <2 x i149> splat (i149 1)
}
