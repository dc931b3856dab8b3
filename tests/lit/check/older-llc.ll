; A case is reworded for an llc that knows neither `splat` nor `disjoint`.
; REQUIRES: llc-16
; RUN: exits 0 iselfuzz check %s --target aarch64 --inputs 16 --llc llc-16 | FileCheck %s

; CHECK: dag: pass (16 inputs)
; CHECK: gisel: pass (16 inputs)

define <4 x i32> @f(<4 x i32> %a) {
  %high = shl <4 x i32> %a, splat (i32 4)
  %r = or disjoint <4 x i32> %high, splat (i32 3)
  ret <4 x i32> %r
}
