; Each call misuses its intrinsic, and fails another kind of check.
; RUN: exits 1 iselfuzz check %s --selector dag --target aarch64 -O2 | FileCheck %s

; CHECK-LABEL: @feature aarch64
; CHECK:      In the case: %sum = call i32 @llvm.aarch64.crc32b
; CHECK:      As a pattern, the node is (llvm.aarch64.crc32b:i32 CopyFromReg:i32, Constant<1>:i32)
; CHECK:      1. (llvm.aarch64.crc32b ?, ?) -> CRC32Brr [at {{[0-9]+}}]
; CHECK-NEXT:    fails: it is off for this subtarget or function
; CHECK-NEXT:    It is on with the feature +crc.
define i32 @feature(i32 %a) {
  %sum = call i32 @llvm.aarch64.crc32b(i32 %a, i32 1)
  ret i32 %sum
}

; CHECK-LABEL: @range aarch64
; CHECK:      -> HINT
; CHECK-NEXT: on operand 2 rejects 200, and accepts values such as 0 and 127
define void @range() {
  call void @llvm.aarch64.hint(i32 200)
  ret void
}

; CHECK-LABEL: @variable aarch64
; CHECK:      -> DMB
; CHECK-NEXT: fails: operand 2 is CopyFromReg, not Constant
define void @variable(i32 %a) {
  call void @llvm.aarch64.dmb(i32 %a)
  ret void
}

; CHECK-LABEL: @types aarch64
; CHECK:      -> SQDMULHv4i16
; CHECK-NEXT: is v2i64, not v4i16
define <2 x i64> @types(<2 x i64> %a) {
  %r = call <2 x i64> @llvm.aarch64.neon.sqdmulh.v2i64(<2 x i64> %a, <2 x i64> %a)
  ret <2 x i64> %r
}

; CHECK-LABEL: @foreign aarch64
; CHECK: No pattern has llvm.x86.sse42.crc32.32.32 at its root.
define i32 @foreign(i32 %a) {
  %sum = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 1)
  ret i32 %sum
}
