; iselfuzz check s390-select-half-snan.ll --target=s390x:z13 --selector=dag -O0 --args='i1 true, half 0xH7D00, half 0xH0000'
; expected: half 0xH7D00
; actual:   half 0xH7F00
target datalayout = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"
target triple = "s390x-unknown-linux-gnu"

define half @f(i1 %c, half %x, half %y) {
  %r = select i1 %c, half %x, half %y
  ret half %r
}
