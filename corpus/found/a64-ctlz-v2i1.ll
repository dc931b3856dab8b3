; iselfuzz check a64-ctlz-v2i1.ll --target=aarch64:neon --selector=gisel -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <2 x i1> @f(<2 x i1> %0) {
  %2 = call <2 x i1> @llvm.ctlz.v2i1(<2 x i1> %0, i1 false)
  ret <2 x i1> %2
}

declare <2 x i1> @llvm.ctlz.v2i1(<2 x i1>, i1)
