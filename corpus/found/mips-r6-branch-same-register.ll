; iselfuzz check mips-r6-branch-same-register.ll --target=mipsel:r6 --selector=gisel -O0 --args='i32 -1'
; expected: i32 0
; actual:   i32 1
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define i32 @f(i32 %x) {
  %less = icmp slt i32 %x, %x
  br i1 %less, label %yes, label %no

yes:
  ret i32 1

no:
  ret i32 0
}
