; iselfuzz check rv-vector-insert-v1i8.ll --target=riscv64:i --selector=gisel -O0 --args='<1 x i8> <i8 1>'
; expected: <1 x i8> <i8 0>
; actual:   <1 x i8> <i8 1>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <1 x i8> @f(<1 x i8> %0) {
  %2 = call <1 x i8> @llvm.vector.insert.v1i8.v1i8(<1 x i8> %0, <1 x i8> zeroinitializer, i64 0)
  ret <1 x i8> %2
}

declare <1 x i8> @llvm.vector.insert.v1i8.v1i8(<1 x i8>, <1 x i8>, i64)
