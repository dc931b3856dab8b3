; Options: --target aarch64:neon --selector dag -O2
; The load cleared the upper half of the register, and the 64-bit SBFM does not.
define i64 @f(ptr %p, i64 %v) nounwind {
  store i64 %v, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  %h = load i16, ptr %q
  %w = sext i16 %h to i32
  %r = zext i32 %w to i64
  ret i64 %r
}
