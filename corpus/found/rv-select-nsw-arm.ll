; iselfuzz check rv-select-nsw-arm.ll --target=riscv64:i --selector=gisel -O1 --args='i8 -128'
; expected: i8 0
; actual:   i8 -128
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i8 @f(i8 %0) {
  %2 = trunc i8 %0 to i4
  %3 = trunc nsw i8 %0 to i4
  %4 = select i1 false, i4 %3, i4 %2
  %5 = sext i4 %4 to i8
  ret i8 %5
}
