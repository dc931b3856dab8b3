; iselfuzz check x86-fpext-v2bf16-fp128.ll --target=x86_64 -mattr= --selector=dag -O0 --args='<2 x bfloat> <bfloat 0xR0000, bfloat 0xR0000>'
; expected: <2 x fp128> <fp128 0xL00000000000000000000000000000000, fp128 0xL00000000000000000000000000000000>
; actual:   <2 x fp128> <fp128 0xL00000000000000002A3D8903BD7D1510, fp128 0xL00000000000000000000000000000000>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x fp128> @f(<2 x bfloat> %0) {
  %2 = fpext <2 x bfloat> %0 to <2 x fp128>
  ret <2 x fp128> %2
}
