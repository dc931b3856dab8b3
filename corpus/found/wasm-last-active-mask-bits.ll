; iselfuzz check wasm-last-active-mask-bits.ll --target=wasm32:simd128 --selector=dag -O2 --args='<16 x i8> <i8 1, i8 0, i8 2, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>'
; expected: i8 1
; actual:   i8 2
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define i8 @f(<16 x i8> %0) {
  %2 = trunc <16 x i8> %0 to <16 x i1>
  %3 = call i8 @llvm.experimental.vector.extract.last.active.v16i8(<16 x i8> %0, <16 x i1> %2, i8 0)
  ret i8 %3
}

declare i8 @llvm.experimental.vector.extract.last.active.v16i8(<16 x i8>, <16 x i1>, i8)
