; iselfuzz check rv-bitreverse-i9.ll --target=riscv64:i --selector=gisel -O0 --args='i9 1'
; expected: i9 -256
; actual:   i9 0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i9 @f(i9 %0) {
  %2 = call i9 @llvm.bitreverse.i9(i9 %0)
  ret i9 %2
}

declare i9 @llvm.bitreverse.i9(i9)
