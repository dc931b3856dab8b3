; A body that is lost altogether is found on a target that nothing here runs.
; DEFINE: %{check} = iselfuzz check %s -mtriple=avr -mcpu=attiny10 --selector dag --llc planted-llc
; RUN: exits 0 %{check}
; RUN: env PLANT='s/ret i32 .*/unreachable/' exits 1 %{check} | FileCheck %s
; CHECK:      @returns {{.*}} miscompile
; CHECK:      expected: i32 12345
; CHECK-NEXT: actual: no return: the function has no instructions
; CHECK-NEXT: @never {{.*}} compiled

define i32 @returns() {
  ret i32 12345
}

define i32 @never() {
  unreachable
}
