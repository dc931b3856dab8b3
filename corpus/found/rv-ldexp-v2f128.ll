; iselfuzz check rv-ldexp-v2f128.ll --target=riscv64 -mattr=+v --selector=dag -O0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <2 x fp128> @f(<2 x fp128> %0, <2 x i8> %.splat2) {
  %2 = call <2 x fp128> @llvm.ldexp.v2f128.v2i8(<2 x fp128> %0, <2 x i8> %.splat2)
  ret <2 x fp128> %2
}

declare <2 x fp128> @llvm.ldexp.v2f128.v2i8(<2 x fp128>, <2 x i8>)
