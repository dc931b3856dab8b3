; Options: --target riscv64:zb --selector dag -O2
; LUI extends the sign of a field whose twentieth bit is set.
define i64 @f() nounwind {
  ret i64 -3386706919782610244
}
