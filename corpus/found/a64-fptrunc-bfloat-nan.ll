; iselfuzz check a64-fptrunc-bfloat-nan.ll --target=aarch64:neon --selector=dag -O0 --args='double 0xFFFFFFFFFFFFFFFF'
; expected: bfloat 0xR7FC0 /* or another NaN */
; actual:   bfloat 0xR0000
define bfloat @f(double %x) {
  %r = fptrunc double %x to bfloat
  ret bfloat %r
}
