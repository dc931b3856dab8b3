; iselfuzz check rv-shl-zero-sext.ll --target=riscv64 -mattr=+m --selector=gisel -O1 --args='i8 -1'
; expected: i65 0
; actual:   i65 -256
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i65 @f(i8 %0) {
  %2 = sext i8 %0 to i65
  %3 = srem i65 %2, 1
  ret i65 %3
}
