; iselfuzz check rv-argument-copy-elision-vector.ll --target=riscv64:i --selector=dag -O0 --args='<8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, ptr 0x8010000, <8 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>, <8 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>, <2 x i32> <i32 0, i32 0>, <2 x i32> <i32 0, i32 1>'
; expected: <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 1, i8 0, i8 0, i8 0>
; actual:   <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <8 x i8> @f(<8 x i8> %0, <8 x i8> %1, ptr %2, <8 x i1> %3, <8 x i1> %4, <2 x i32> %5, <2 x i32> %6) {
  %8 = alloca <2 x i32>, align 8
  store <2 x i32> %6, ptr %8, align 4
  %9 = load <8 x i8>, ptr %8, align 4
  ret <8 x i8> %9
}
