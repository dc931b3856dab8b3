; What the reference leaves open is never held against the code. Here each `sub`
; is compiled as `add`.
; DEFINE: %{spoilt} = env SPOIL=compute iselfuzz check %s --target aarch64 --selector dag --llc spoilt-llc
; RUN: exits 1 %{spoilt} | FileCheck %s
; RUN: exits 3 %{spoilt} --function undefined

; CHECK: @poison {{.*}}: pass
define <2 x i8> @poison(i8 %a) {
  %r = sub nuw i8 0, 1
  %low = insertelement <2 x i8> poison, i8 %r, i32 0
  %both = insertelement <2 x i8> %low, i8 %a, i32 1
  ret <2 x i8> %both
}

; CHECK: @frozen {{.*}}: pass
define i8 @frozen() {
  %r = sub nuw i8 0, 1
  %any = freeze i8 %r
  ret i8 %any
}

; CHECK: @undefined {{.*}}: inconclusive
; CHECK-NEXT: reason: undefined behaviour on every input
define i8 @undefined(i8 %a) {
  %zero = sub i8 %a, %a
  %r = udiv i8 1, %zero
  ret i8 %r
}

; CHECK: @unknown {{.*}}: inconclusive
; CHECK-NEXT: reason: {{.*}}readcyclecounter
define i64 @unknown(i64 %a) {
  %now = call i64 @llvm.readcyclecounter()
  %r = sub i64 %now, %a
  ret i64 %r
}

; Memory counts as a result does.
; CHECK: @stored {{.*}}: miscompile
; CHECK: expected: at argument 1 + 0:
define void @stored(ptr %p, i8 %a) {
  %r = sub i8 %a, 1
  store i8 %r, ptr %p
  ret void
}
