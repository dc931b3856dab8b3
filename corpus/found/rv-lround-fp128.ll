; iselfuzz check rv-lround-fp128.ll --target=riscv64:i --selector=dag -O0 --args='fp128 0xL00000000000000003FFF000000000000'
; expected: i32 1
; actual:   i32 0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i32 @f(fp128 %0) {
  %2 = call i32 @llvm.lround.i32.f128(fp128 %0)
  ret i32 %2
}

declare i32 @llvm.lround.i32.f128(fp128)
