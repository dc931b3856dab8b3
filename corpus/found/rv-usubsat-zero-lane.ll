; iselfuzz check rv-usubsat-zero-lane.ll --target=riscv64:v --selector=dag -O0 --args='<2 x i8> <i8 1, i8 0>'
; expected: <2 x i8> <i8 0, i8 0>
; actual:   <2 x i8> <i8 1, i8 0>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <2 x i8> @f(<2 x i8> %0) {
  %2 = icmp ugt <2 x i8> %0, <i8 -1, i8 0>
  %3 = add <2 x i8> %0, <i8 0, i8 -1>
  %4 = select <2 x i1> %2, <2 x i8> %3, <2 x i8> zeroinitializer
  ret <2 x i8> %4
}
