; iselfuzz check wasm-arithmetic-fence.ll --target=wasm32:generic --selector=dag -O1
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define float @f(float %0) {
  %2 = call float @llvm.arithmetic.fence.f32(float %0)
  ret float %2
}

declare float @llvm.arithmetic.fence.f32(float)
