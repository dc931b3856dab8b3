; iselfuzz check a64-bitcast-v64i2.ll --target=aarch64:neon --selector=gisel -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i2 @f(<8 x half> %0) {
  %2 = bitcast <8 x half> %0 to <64 x i2>
  %3 = extractelement <64 x i2> %2, i64 0
  ret i2 %3
}
