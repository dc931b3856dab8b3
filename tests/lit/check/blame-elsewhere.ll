; The legalizer makes the stored vector poison on the way. That does not explain
; a wrong result, which is the combiner's G_FMAXNUM on a signalling NaN.
; REQUIRES: llvm-22 || llvm-23
; RUN: exits 1 iselfuzz check %s --target aarch64 --selector gisel -O1 --json \
; RUN:   --args '<8 x i32> zeroinitializer, ptr [x00 * 32], float 0x7FF4000000000000' | FileCheck %s

; CHECK: "pass":"aarch64-prelegalizer-combiner",{{.*}}"verdict":"miscompile"

define float @f(<8 x i32> %amounts, ptr %out, float %x) {
  %above = fcmp olt float 1.0, %x
  %lanes = call <8 x i32> @llvm.fshr.v8i32(<8 x i32> splat (i32 1), <8 x i32> splat (i32 1), <8 x i32> %amounts)
  store <8 x i32> %lanes, ptr %out
  %larger = select i1 %above, float %x, float 1.0
  ret float %larger
}
