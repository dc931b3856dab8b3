; iselfuzz check wasm-strict-fcmp.ll --target=wasm32:generic --selector=dag -O0
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define void @f(float %0) {
  %2 = call i1 @llvm.experimental.constrained.fcmp.f32(float 0.000000e+00, float %0, metadata !"uge", metadata !"fpexcept.strict")
  ret void
}

declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
