; iselfuzz check x86-cmov-volatile-load.ll --target=x86_64 -mattr= --selector=dag -O1 --args='i32 0, ptr 0x8010000, i1 true; 0x8010000 = [x00000000]'
; expected: a volatile read of 4 bytes
; actual:   a path without it
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %0, ptr %1, i1 %2) {
  %4 = load volatile i32, ptr %1, align 4
  %5 = select i1 %2, i32 %0, i32 %4
  ret i32 %5
}
