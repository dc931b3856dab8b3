; iselfuzz check a64-or-fcmp-fmaxnm-snan.ll --target=aarch64:neon --selector=dag -O0 --args='float 1.0, float 0x7FF4000000000000'
; expected: i1 true
; actual:   i1 false
define i1 @f(float %x, float %y) {
  %a = fcmp olt float %x, 2.0
  %b = fcmp olt float %x, %y
  %r = or i1 %a, %b
  ret i1 %r
}
