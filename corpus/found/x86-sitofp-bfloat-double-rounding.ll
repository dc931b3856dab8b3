; iselfuzz check x86-sitofp-bfloat-double-rounding.ll --target=x86_64 --selector=dag -O0 --args='i32 -430964735'
; expected: bfloat 0xRCDCD
; actual:   bfloat 0xRCDCE
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define bfloat @f(i32 %0) {
  %2 = sitofp i32 %0 to bfloat
  ret bfloat %2
}
