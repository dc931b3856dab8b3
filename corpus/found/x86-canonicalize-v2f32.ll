; iselfuzz check x86-canonicalize-v2f32.ll --target=x86_64 -mattr= --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x float> @f() {
  %1 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> zeroinitializer)
  ret <2 x float> %1
}

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
