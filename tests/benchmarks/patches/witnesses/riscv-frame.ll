; Options: --target riscv64:gc --selector dag -O2
; A step up is less than 2048, so the last ADDI may be out of range.
define i32 @f(i32 %v, i32 %i) nounwind {
  %buffer = alloca [6112 x i8], align 4
  %slot = and i32 %i, 255
  %p = getelementptr i32, ptr %buffer, i32 %slot
  store volatile i32 %v, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}
