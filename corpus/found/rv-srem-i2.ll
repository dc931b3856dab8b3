; iselfuzz check rv-srem-i2.ll --target=riscv64:i --selector=gisel -O1
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i2 @f(i2 %0) {
  %2 = srem i2 %0, 1
  ret i2 %2
}
