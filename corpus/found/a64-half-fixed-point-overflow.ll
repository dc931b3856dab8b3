; iselfuzz check a64-half-fixed-point-overflow.ll --target=aarch64:fp16 --selector=dag -O0 --args='i32 65534'
; expected: half 0xH7C00
; actual:   half 0xH7400
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define half @f(i32 %0) {
  %2 = sitofp i32 %0 to half
  %3 = fdiv half %2, 0xH4400
  ret half %3
}
