; iselfuzz check a64-be-fptoui-v8f64.ll --target=aarch64_be:neon --selector=dag -O0 --args='<8 x double> splat (double 1.0)'
; expected: <8 x i16> <i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1>
; actual:   <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <8 x i16> @f(<8 x double> %0) {
  %2 = fptoui <8 x double> %0 to <8 x i16>
  ret <8 x i16> %2
}
