; iselfuzz check x86-ldexp-vscalef-exponent.ll --target=x86_64:avx512 --selector=dag -O0 --args='<2 x half> <half 0xH0000, half 0xH0000>, <2 x i16> <i16 0, i16 -1>'
; expected: <2 x half> <half 0xH0000, half 0xH0000>
; actual:   <2 x half> <half 0xH0000, half 0xHFFFF>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x half> @f(<2 x half> %0, <2 x i16> %1) {
  %3 = call <2 x half> @llvm.ldexp.v2f16.v2i16(<2 x half> %0, <2 x i16> %1)
  ret <2 x half> %3
}

declare <2 x half> @llvm.ldexp.v2f16.v2i16(<2 x half>, <2 x i16>)
