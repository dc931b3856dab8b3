; iselfuzz check mips-double-argument-dropped.ll --target=mipsel --selector=gisel -O1 --function=f --args='double 1.0'
; expected: double 1.000000e+00
; actual:   double 0x52802C2E411EDE24
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define double @f(double %x) {
  %r = call double @g(i32 0, double %x)
  ret double %r
}

define double @g(i32 %unused, double %x) {
  ret double %x
}
