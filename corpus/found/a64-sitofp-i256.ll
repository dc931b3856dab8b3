; iselfuzz check a64-sitofp-i256.ll --target=aarch64:neon --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(i256 %0) {
  %2 = sitofp i256 %0 to float
  ret float %2
}
