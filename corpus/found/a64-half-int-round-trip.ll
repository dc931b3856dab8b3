; iselfuzz check a64-half-int-round-trip.ll --target=aarch64:fp16 --selector=dag -O0 --args='half 0xH7BFF'
; expected: half 0xH7BFF
; actual:   half 0xH7800
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define half @f(half %0) {
  %2 = fptosi half %0 to i32
  %3 = sitofp i32 %2 to half
  ret half %3
}
