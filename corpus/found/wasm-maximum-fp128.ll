; iselfuzz check wasm-maximum-fp128.ll --target=wasm32:generic --selector=dag -O0
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define fp128 @f(fp128 %0, fp128 %1) {
  %3 = call fp128 @llvm.maximum.f128(fp128 %0, fp128 %1)
  ret fp128 %3
}

declare fp128 @llvm.maximum.f128(fp128, fp128)
