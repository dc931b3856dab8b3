; iselfuzz check x86-frexp-widen-exponent.ll --target=x86_64:avx2 --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @f(<2 x half> %0) {
  %2 = call { <2 x half>, <2 x i32> } @llvm.frexp.v2f16.v2i32(<2 x half> %0)
  %3 = extractvalue { <2 x half>, <2 x i32> } %2, 1
  %4 = shl <2 x i32> %3, splat (i32 24)
  ret <2 x i32> %4
}

declare { <2 x half>, <2 x i32> } @llvm.frexp.v2f16.v2i32(<2 x half>)
