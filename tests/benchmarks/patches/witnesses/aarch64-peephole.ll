; Options: --target aarch64:neon --selector dag -O2
; LSL is a UBFM too, and its field ends at the top.
define i32 @f(i32 %x, i32 %other) nounwind {
  %v = shl i32 %x, 8
  %c = icmp slt i32 %v, 1193046
  %r = select i1 %c, i32 %v, i32 %other
  ret i32 %r
}
