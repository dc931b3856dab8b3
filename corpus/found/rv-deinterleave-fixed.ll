; iselfuzz check rv-deinterleave-fixed.ll --target=riscv64:v --selector=dag -O0 --args='vscale 4; <12 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11>'
; expected: <4 x i8> <i8 0, i8 3, i8 6, i8 9>
; actual:   <4 x i8> <i8 0, i8 3, i8 6, i8 5>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <4 x i8> @f(<12 x i8> %0) {
  %2 = call { <4 x i8>, <4 x i8>, <4 x i8> } @llvm.vector.deinterleave3.v12i8(<12 x i8> %0)
  %3 = extractvalue { <4 x i8>, <4 x i8>, <4 x i8> } %2, 0
  ret <4 x i8> %3
}

declare { <4 x i8>, <4 x i8>, <4 x i8> } @llvm.vector.deinterleave3.v12i8(<12 x i8>)
