; iselfuzz check rv-frexp-constant-half.ll --target=riscv64:i --selector=dag -O0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define { <8 x half>, <8 x i32> } @f() {
  %1 = call { <8 x half>, <8 x i32> } @llvm.frexp.v8f16.v8i32(<8 x half> zeroinitializer)
  ret { <8 x half>, <8 x i32> } %1
}

declare { <8 x half>, <8 x i32> } @llvm.frexp.v8f16.v8i32(<8 x half>)
