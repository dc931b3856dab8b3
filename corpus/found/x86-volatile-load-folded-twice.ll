; iselfuzz check x86-volatile-load-folded-twice.ll --target=x86_64 -mattr= --selector=gisel -O0 --args='i8 0, ptr 0x8010000; 0x8010000 = [x00]'
; expected: only the program's volatile accesses
; actual:   a volatile read of 1 byte more
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %0, ptr %1) {
  %3 = load volatile i8, ptr %1, align 1
  %4 = sub i8 %0, %3
  ret i8 %4
}
