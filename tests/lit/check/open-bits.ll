; GlobalISel returns only the low half of the register here. The code is not
; run, and with zeros it is right by luck, which each report must allow for.
; REQUIRES: llvm-22
; DEFINE: %{how} = --target amdgcn:gfx900 --selector gisel -O0

; RUN: exits 1 iselfuzz check %s %{how} | FileCheck %s
; RUN: exits 1 iselfuzz check %s %{how} --json | grep '"open_bits": *true'
; RUN: rm -rf %t && iselfuzz reduce %s %{how} --out %t | FileCheck %s
; RUN: cat %t/findings/*/summary.txt | FileCheck %s
; RUN: cat %t/findings/*/issue.md | FileCheck %s
; RUN: iselfuzz report %t && grep 'right by luck' %t/report.html

; CHECK: note: {{.*}} right by luck

define <2 x bfloat> @f() {
  ret <2 x bfloat> zeroinitializer
}
