; iselfuzz check x86-truncating-store-ptr32.ll --target=x86_64:avx512 --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(<8 x i16> %0, ptr addrspace(271) %1) {
  %3 = trunc <8 x i16> %0 to <8 x i8>
  store <8 x i8> %3, ptr addrspace(271) %1, align 16
  ret void
}
