; iselfuzz check a64-pass-v1i129.ll --target=aarch64:neon --selector=gisel -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <1 x i129> @f(<1 x i129> %0) {
  ret <1 x i129> %0
}
