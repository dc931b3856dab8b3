; Operations that are legalized to one wrongly selected instruction share a
; signature.
; REQUIRES: llvm-22
; DEFINE: %{reduce} = iselfuzz reduce %s --target x86_64:avx2 --selector gisel --no-llvm-reduce --json -o %t.ll
; RUN: %{reduce} --function difference | FileCheck %s
; RUN: %{reduce} --function zeros | FileCheck %s

; CHECK: "signature":"miscompile x86_64 gisel: instruction-select carry"

define i128 @difference(i128 %a, i128 %b) {
  %r = sub i128 %a, %b
  ret i128 %r
}

define i128 @zeros(i128 %a) {
  %r = call i128 @llvm.cttz.i128(i128 %a, i1 false)
  ret i128 %r
}
