; iselfuzz check wasm-fcmp-v2f16.ll --target=wasm32:simd128 --selector=dag -O2
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define <2 x i1> @f(<2 x half> %.splat2, <2 x half> %0) {
  %2 = fcmp uge <2 x half> %0, %.splat2
  ret <2 x i1> %2
}
