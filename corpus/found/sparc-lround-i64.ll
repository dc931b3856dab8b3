; iselfuzz check sparc-lround-i64.ll --target=sparc:v8 --selector=dag -O0 --args='float 1.0'
; expected: i64 1
; actual:   i64 4294967296
target datalayout = "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define i64 @f(float %0) {
  %2 = call i64 @llvm.lround.i64.f32(float %0)
  ret i64 %2
}

declare i64 @llvm.lround.i64.f32(float)
