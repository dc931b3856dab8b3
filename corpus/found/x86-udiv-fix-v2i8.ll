; iselfuzz check x86-udiv-fix-v2i8.ll --target=x86_64 -mattr= --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(<2 x i8> %0, <2 x i8> %1) {
  %3 = call <2 x i8> @llvm.udiv.fix.v2i8(<2 x i8> %1, <2 x i8> %0, i32 0)
  ret <2 x i8> %3
}

declare <2 x i8> @llvm.udiv.fix.v2i8(<2 x i8>, <2 x i8>, i32)
