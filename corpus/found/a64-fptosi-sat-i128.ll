; iselfuzz check a64-fptosi-sat-i128.ll --target=aarch64:neon --selector=gisel -O0 --args='half 0xHFC00'
; expected: i128 -170141183460469231731687303715884105728
; actual:   i128 9223372036854775808
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i128 @f(half %0) {
  %2 = call i128 @llvm.fptosi.sat.i128.f16(half %0)
  ret i128 %2
}

declare i128 @llvm.fptosi.sat.i128.f16(half)
