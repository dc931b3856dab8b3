; iselfuzz check a64-be-clmul-i8.ll --target=aarch64_be:neon --selector=dag -O0 --args='i8 1, i8 1'
; expected: i8 1
; actual:   garbage from lane 3
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define i8 @f(i8 %0, i8 %1) {
  %3 = call i8 @llvm.clmul.i8(i8 %0, i8 %1)
  ret i8 %3
}
