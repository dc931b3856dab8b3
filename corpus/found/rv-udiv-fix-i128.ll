; iselfuzz check rv-udiv-fix-i128.ll --target=riscv64:i --selector=dag -O0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i128 @f(i128 %0, i128 %1) {
  %3 = call i128 @llvm.udiv.fix.i128(i128 %1, i128 %0, i32 1)
  ret i128 %3
}

declare i128 @llvm.udiv.fix.i128(i128, i128, i32)
