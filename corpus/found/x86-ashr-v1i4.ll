; iselfuzz check x86-ashr-v1i4.ll --target=x86_64 -mattr= --selector=dag -O0 --args='<1 x i4> <i4 -1>'
; expected: <1 x i4> <i4 -1>
; actual:   <1 x i4> <i4 7>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <1 x i4> @f(<1 x i4> %0) {
  %2 = ashr <1 x i4> %0, splat (i4 1)
  ret <1 x i4> %2
}
