; iselfuzz check x86-splat-bitcast-fp128.ll --target=x86_64:avx2 --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x double> @f(fp128 %0, <2 x double> %1) {
  %3 = bitcast fp128 %0 to <2 x double>
  %4 = shufflevector <2 x double> %3, <2 x double> %1, <2 x i32> zeroinitializer
  ret <2 x double> %4
}
