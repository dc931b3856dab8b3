; iselfuzz check a64-uitofp-zero-fp128.ll --target=aarch64:neon --selector=gisel -O1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define fp128 @f(i1 %0) {
  %2 = select i1 %0, i1 false, i1 false
  %3 = uitofp i1 %2 to fp128
  ret fp128 %3
}
