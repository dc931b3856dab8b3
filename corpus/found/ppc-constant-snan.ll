; iselfuzz check ppc-constant-snan.ll --target=ppc64le:pwr10 --selector=dag -O0
; expected: double 0x7FF4000000000000
; actual:   double 0x7FFC000000000000
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"

define double @f() {
  ret double 0x7FF4000000000000
}
