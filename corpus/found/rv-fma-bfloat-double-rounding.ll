; iselfuzz check rv-fma-bfloat-double-rounding.ll --target=riscv64:i --selector=dag -O0 --args='bfloat 0xR4908'
; expected: bfloat 0xR5291
; actual:   bfloat 0xR5290
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define bfloat @f(bfloat %0) {
  %2 = call bfloat @llvm.fma.bf16(bfloat %0, bfloat %0, bfloat 0xR3F80)
  ret bfloat %2
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
