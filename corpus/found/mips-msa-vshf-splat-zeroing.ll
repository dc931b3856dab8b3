; iselfuzz check mips-msa-vshf-splat-zeroing.ll --target=mips64el:msa --selector=dag -O0 --args='<4 x i32> <i32 1, i32 2, i32 3, i32 4>'
; expected: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
; actual:   <4 x i32> <i32 4, i32 4, i32 4, i32 4>
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

define <4 x i32> @f(<4 x i32> %x) {
  %r = call <4 x i32> @llvm.mips.vshf.w(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>, <4 x i32> %x, <4 x i32> %x)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.mips.vshf.w(<4 x i32>, <4 x i32>, <4 x i32>)
