; Options: --target riscv64:zb --selector dag -O2
; The sum after the clamp does not overflow, but one before it does.
define i64 @f(i64 %x) nounwind {
  %c = call i64 @llvm.smax.i64(i64 %x, i64 100)
  %r = add nsw i64 %c, -100
  ret i64 %r
}
