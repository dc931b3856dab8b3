; iselfuzz check a64-select-fcmp-v8f16.ll --target=aarch64:neon --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <8 x half> @f(<8 x half> %0, <8 x half> %1) {
  %3 = fcmp nnan ninf nsz ule <8 x half> %0, zeroinitializer
  %4 = select <8 x i1> %3, <8 x half> %1, <8 x half> zeroinitializer
  ret <8 x half> %4
}
