; iselfuzz check x86-fptoui-poison-lane-spills.ll --target=x86_64 -mattr= --selector=dag -O0 --args='<5 x float> <float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 9.325000e+01, float 0.000000e+00>'
; expected: <5 x i4> <i4 0, i4 0, i4 0, i4 poison, i4 0>
; actual:   <5 x i4> <i4 0, i4 0, i4 0, i4 -3, i4 5>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <5 x i4> @f(<5 x float> %0) {
  %2 = fptoui <5 x float> %0 to <5 x i4>
  ret <5 x i4> %2
}
