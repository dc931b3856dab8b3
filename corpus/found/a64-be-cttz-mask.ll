; iselfuzz check a64-be-cttz-mask.ll --target=aarch64_be:neon --selector=dag -O0 --args='<4 x i1> <i1 true, i1 false, i1 false, i1 false>'
; expected: i4 3
; actual:   i4 0
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define i4 @f(<4 x i1> %0) {
  %2 = bitcast <4 x i1> %0 to i4
  %3 = call i4 @llvm.cttz.i4(i4 %2, i1 false)
  ret i4 %3
}

declare i4 @llvm.cttz.i4(i4, i1)
