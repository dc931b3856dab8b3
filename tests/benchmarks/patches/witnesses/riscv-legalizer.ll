; Options: --target riscv64:zb --selector gisel -O2
; The limits are computed in an int.
define i48 @f(i48 %x, i48 %y) nounwind {
  %r = call i48 @llvm.sadd.sat.i48(i48 %x, i48 %y)
  ret i48 %r
}
