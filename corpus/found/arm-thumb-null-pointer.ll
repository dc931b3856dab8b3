; iselfuzz check arm-thumb-null-pointer.ll --target=thumbv8m:m55 --selector=gisel -O0
; expected: ptr null
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define ptr @f() {
  ret ptr null
}
