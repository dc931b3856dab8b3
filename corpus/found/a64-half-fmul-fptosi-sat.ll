; iselfuzz check a64-half-fmul-fptosi-sat.ll --target=aarch64:fp16 --selector=dag -O0 --args='half 0xH5C00'
; expected: i32 2147483647
; actual:   i32 65536
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i32 @f(half %0) {
  %2 = fmul half %0, 0xH5C00
  %3 = call i32 @llvm.fptosi.sat.i32.f16(half %2)
  ret i32 %3
}

declare i32 @llvm.fptosi.sat.i32.f16(half)
