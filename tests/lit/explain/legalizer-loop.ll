; A rule narrows a type to itself.
; REQUIRES: llvm-22
; RUN: exits 1 iselfuzz check %s --selector gisel --target aarch64 | FileCheck %s

; CHECK: hang
; CHECK: the legalizer loops: G_CTLZ NarrowScalar
; CHECK: In the case: %n = call <4 x i4> @llvm.ctlz.v4i4
; CHECK: G_CTLZ {<4 x s4>, <4 x s4>}: NarrowScalar type 0 to <4 x s4>
; CHECK: Step 1 repeats without end.

define <4 x i4> @f(<4 x i4> %v) {
  %n = call <4 x i4> @llvm.ctlz.v4i4(<4 x i4> %v, i1 false)
  ret <4 x i4> %n
}

declare <4 x i4> @llvm.ctlz.v4i4(<4 x i4>, i1)
