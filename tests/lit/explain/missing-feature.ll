; The only pattern for this intrinsic needs a feature.
; RUN: exits 1 iselfuzz check %s --selector dag --target aarch64 -O2 | FileCheck %s

; CHECK:      In the case: %sum = call i32 @llvm.aarch64.crc32b
; CHECK:      As a pattern, the node is (llvm.aarch64.crc32b:i32 CopyFromReg:i32, Constant<1>:i32)
; CHECK:      1. (llvm.aarch64.crc32b ?, ?) -> CRC32Brr [at {{[0-9]+}}]
; CHECK-NEXT:    fails: it is off for this subtarget or function
; CHECK-NEXT:    It is on with the feature +crc.

define i32 @f(i32 %a) {
  %sum = call i32 @llvm.aarch64.crc32b(i32 %a, i32 1)
  ret i32 %sum
}
