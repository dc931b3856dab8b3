; iselfuzz check mips-msa-fptrunc-double-rounding.ll --target=mips64el:msa --selector=dag -O0 --args='double 0x3FEE7A0000000001'
; expected: half 0xH3B9F
; actual:   half 0xH3B9E
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

define half @f(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}
