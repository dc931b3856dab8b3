; iselfuzz check a64-fadd-v8bf16-tie.ll --target=aarch64:neon --selector=dag -O0 --args='<8 x bfloat> <bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR5F7F, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>, <8 x bfloat> <bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR5B00, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>'
; expected: <8 x bfloat> <bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR5F80, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
; actual:   <8 x bfloat> <bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR5F7F, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <8 x bfloat> @f(<8 x bfloat> %0, <8 x bfloat> %1) {
  %3 = fadd <8 x bfloat> %0, %1
  ret <8 x bfloat> %3
}
