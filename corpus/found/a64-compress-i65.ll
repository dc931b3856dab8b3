; iselfuzz check a64-compress-i65.ll --target=aarch64:neon --selector=dag -O0 --args='<2 x i65> <i65 0, i65 0>, <2 x i1> <i1 true, i1 true>, <2 x i65> <i65 0, i65 1>'
; expected: <2 x i65> <i65 0, i65 1>
; actual:   <2 x i65> <i65 -18446744073709551616, i65 0>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <2 x i65> @f(<2 x i65> %0, <2 x i1> %1, <2 x i65> %2) {
  %4 = call <2 x i65> @llvm.experimental.vector.compress.v2i65(<2 x i65> %2, <2 x i1> %1, <2 x i65> %0)
  ret <2 x i65> %4
}

declare <2 x i65> @llvm.experimental.vector.compress.v2i65(<2 x i65>, <2 x i1>, <2 x i65>)
