; iselfuzz check rv-unaligned-half-load.ll --target=riscv64 -mattr=+zfh --selector=gisel -O0
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define half @f(ptr %0) {
  %2 = load half, ptr %0, align 1
  ret half %2
}
