; iselfuzz check rv-reduce-mul-v4i33.ll --target=riscv64 -mattr=+v --selector=dag -O1 --args='<4 x i33> splat (i33 1)'
; expected: i33 1
; actual:   i33 0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i33 @f(<4 x i33> %0) {
  %2 = call i33 @llvm.vector.reduce.mul.v4i33(<4 x i33> %0)
  ret i33 %2
}
