; Exact results of the interpreter. LLVM 19 has another name for a partial reduction.
; UNSUPPORTED: llvm-19
; DEFINE: %{interp} = iselfuzz interp %s --target x86_64 --function
; DEFINE: %{gives} = grep -Fx

; RUN: iselfuzz interp %s --target aarch64:sve --function steps --args 'vscale 2' | %{gives} '<4 x i8> <i8 0, i8 1, i8 2, i8 3>'
; RUN: iselfuzz interp %s --target riscv64:v --function steps | %{gives} '<4 x i8> <i8 0, i8 1, i8 2, i8 3>'
; RUN: exits 2 %{interp} steps --args 'vscale 3' 2>&1 | grep 'vscale must be a power of two up to 16'
define <vscale x 2 x i8> @steps() {
  %r = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()
  ret <vscale x 2 x i8> %r
}

; A lane that is off is poison, and does not trap.
; RUN: %{interp} divide --args 'i32 3' | %{gives} '<4 x i8> <i8 6, i8 poison, i8 4, i8 poison>'
; RUN: %{interp} divide --args 'i32 4' | grep '^ub: .*zero'
; RUN: %{interp} divide --args 'i32 5' | %{gives} 'ub: a vector length is greater than its vector'
define <4 x i8> @divide(i32 %n) {
  %r = call <4 x i8> @llvm.vp.udiv.v4i8(<4 x i8> splat (i8 12), <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret <4 x i8> %r
}

; RUN: %{interp} merge --args 'i32 3' | %{gives} '<4 x i8> <i8 1, i8 2, i8 1, i8 2>'
define <4 x i8> @merge(i32 %n) {
  %r = call <4 x i8> @llvm.vp.merge.v4i8(<4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i8> splat (i8 1), <4 x i8> splat (i8 2), i32 %n)
  ret <4 x i8> %r
}

; RUN: %{interp} sum --args 'i32 3' | %{gives} 'i8 105'
; RUN: %{interp} sum --args 'i32 0' | %{gives} 'i8 100'
define i8 @sum(i32 %n) {
  %r = call i8 @llvm.vp.reduce.add.v4i8(i8 100, <4 x i8> <i8 1, i8 2, i8 4, i8 8>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; RUN: %{interp} strided --args 'ptr [x0102030405], i32 3' | %{gives} '<4 x i8> <i8 1, i8 3, i8 5, i8 poison>'
; RUN: %{interp} strided --args 'ptr [x0102030405], i32 4' | grep '^ub: .*out of bounds'
define <4 x i8> @strided(ptr %p, i32 %n) {
  %r = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i64(ptr %p, i64 2, <4 x i1> splat (i1 1), i32 %n)
  ret <4 x i8> %r
}

; Only the sum of a partial reduction's lanes is known.
; RUN: %{interp} partial | %{gives} '{ i8, i8 } { i8 undef, i8 63 }'
define {i8, i8} @partial() {
  %part = call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v4i8(<2 x i8> <i8 1, i8 2>, <4 x i8> <i8 4, i8 8, i8 16, i8 32>)
  %lane = extractelement <2 x i8> %part, i32 0
  %sum = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %part)
  %a = insertvalue {i8, i8} poison, i8 %lane, 0
  %b = insertvalue {i8, i8} %a, i8 %sum, 1
  ret {i8, i8} %b
}

; One freeze cancels itself, and no other.
; RUN: %{interp} frozen --args 'i8 5' | %{gives} '{ i8, i8 } { i8 5, i8 undef }'
define {i8, i8} @frozen(i8 %x) {
  %one = freeze i8 poison
  %other = freeze i8 poison
  %sum = add i8 %x, %one
  %known = sub i8 %sum, %one
  %open = sub i8 %sum, %other
  %a = insertvalue {i8, i8} poison, i8 %known, 0
  %b = insertvalue {i8, i8} %a, i8 %open, 1
  ret {i8, i8} %b
}

; A third is 0x3EAAAAAA (1051372202) and two thirds of a last place.
; RUN: %{interp} third --args 'i32 0, float 1.0' | %{gives} 'i32 1051372202'
; RUN: %{interp} third --args 'i32 1, float 1.0' | %{gives} 'i32 1051372203'
; RUN: %{interp} third --args 'i32 2, float 1.0' | %{gives} 'i32 1051372203'
; RUN: %{interp} third --args 'i32 2, float -1.0' | %{gives} 'i32 -1096111446'
; RUN: %{interp} third --args 'i32 3, float -1.0' | %{gives} 'i32 -1096111445'
define i32 @third(i32 %mode, float %x) strictfp {
  call void @llvm.set.rounding(i32 %mode) strictfp
  %q = call float @llvm.experimental.constrained.fdiv.f32(float %x, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %r = bitcast float %q to i32
  ret i32 %r
}

; RUN: %{interp} false_promise | grep '^ub: the rounding mode'
define float @false_promise() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

; RUN: %{interp} regrouped --args 'float 3.0' | grep -x 'float 1.20*e+01'
; RUN: %{interp} regrouped --args 'float 0.1' | %{gives} 'float undef'
define float @regrouped(float %x) {
  %square = fmul reassoc float %x, %x
  %r = fadd reassoc float %square, %x
  ret float %r
}

; A copy of a list goes on from where the list stood.
; RUN: %{interp} enough | %{gives} 'i32 40'
; RUN: %{interp} too_few | %{gives} 'ub: va_arg of what was not passed'
define i32 @twice_second(i32 %count, ...) {
  %list = alloca [4 x ptr]
  %copy = alloca [4 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, double
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %copy, i32
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @enough() {
  %r = call i32 (i32, ...) @twice_second(i32 3, double 1.0, i32 20, i32 300)
  ret i32 %r
}

define i32 @too_few() {
  %r = call i32 (i32, ...) @twice_second(i32 1, double 1.0)
  ret i32 %r
}

; RUN: %{interp} length --args 'ptr [x6162630064]' | %{gives} 'i64 3'
; RUN: %{interp} length --args 'ptr [x616263]' | grep '^ub: .*out of bounds'
declare i64 @strlen(ptr)
define i64 @length(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
