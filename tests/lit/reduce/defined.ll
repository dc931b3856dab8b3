; This llc would crash on a store to null too, which llvm-reduce offers, but a
; case that had a defined input keeps one. The result is in LLVM 16's syntax.
; REQUIRES: llc-16
; RUN: env PLANT=signal REAL_LLC=llc-16 iselfuzz reduce %s --target aarch64 -O0 \
; RUN:   --selector dag --llc planted-llc -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc-16 %t.ll -o %t.s

; CHECK:      define void @f(ptr %p) {
; CHECK-NEXT:   store i16 12345, ptr %p
; CHECK-NEXT:   ret void

define void @f(ptr %p, ptr %q) {
  store <2 x i16> splat (i16 12345), ptr %p
  store i8 0, ptr %q
  ret void
}
