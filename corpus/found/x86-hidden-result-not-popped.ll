; iselfuzz check x86-hidden-result-not-popped.ll --target=i686 -mattr= --selector=gisel -O0
; expected: i128 1
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define i128 @f() {
  ret i128 1
}
