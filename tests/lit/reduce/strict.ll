; A constrained operation keeps the strictfp that the LangRef asks for.
; RUN: env PLANT='s/constrained.fadd/constrained.fsub/' iselfuzz reduce %s --target aarch64 -O0 \
; RUN:   --selector dag --llc planted-llc --no-llvm-reduce -o %t.ll
; RUN: FileCheck %s < %t.ll

; CHECK: define {{.*}} #[[STRICT:[0-9]+]] {
; CHECK: @llvm.experimental.constrained.fadd{{.*}} #[[STRICT]]
; CHECK: attributes #[[STRICT]] = { strictfp }

define float @f(float %a, ptr %p) strictfp nounwind {
  store i32 12345, ptr %p
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float 1.0,
      metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
