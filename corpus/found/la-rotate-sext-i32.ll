; iselfuzz check la-rotate-sext-i32.ll --target=loongarch64 --selector=dag -O0 --args='i64 1'
; expected: { i64, i64 } { i64 0, i64 -9223372036854775808 }
; actual:   { i64, i64 } { i64 -2147483648, i64 -9223372036854775808 }
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "loongarch64-unknown-linux-gnu"

define { i64, i64 } @f(i64 %x) {
  %rotated = call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 1)
  %low = trunc i64 %rotated to i32
  %extended = sext i32 %low to i64
  %first = insertvalue { i64, i64 } poison, i64 %extended, 0
  %both = insertvalue { i64, i64 } %first, i64 %rotated, 1
  ret { i64, i64 } %both
}

declare i64 @llvm.fshr.i64(i64, i64, i64)
