; Options: --target x86_64:baseline --selector dag -O2
; The constant has 32 bits, so 31 in the other operand may still carry.
define i64 @f(i64 %x) nounwind {
  %w = lshr i64 %x, 33
  %r = add i64 %w, 3221229000
  ret i64 %r
}
