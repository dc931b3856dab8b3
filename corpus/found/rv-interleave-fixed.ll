; iselfuzz check rv-interleave-fixed.ll --target=riscv64:v --selector=dag -O0 --args='vscale 4; <2 x i32> <i32 1, i32 4>, <2 x i32> <i32 2, i32 5>, <2 x i32> <i32 3, i32 6>'
; expected: <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>
; actual:   <6 x i32> <i32 1, i32 2, i32 5, i32 6, i32 923157881, i32 63785996>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <6 x i32> @f(<2 x i32> %0, <2 x i32> %1, <2 x i32> %2) {
  %4 = call <6 x i32> @llvm.vector.interleave3.v6i32(<2 x i32> %0, <2 x i32> %1, <2 x i32> %2)
  ret <6 x i32> %4
}

declare <6 x i32> @llvm.vector.interleave3.v6i32(<2 x i32>, <2 x i32>, <2 x i32>)
