; iselfuzz check a64-copysign-half-snan.ll --target=aarch64:neon --selector=dag -O0 --args='half 0xH0000, half 0xHFC14'
; expected: half 0xH7C14
; actual:   half 0xH7E14
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define half @f(half %0, half %1) {
  %3 = call half @llvm.copysign.f16(half %1, half %0)
  ret half %3
}

declare half @llvm.copysign.f16(half, half)
