; iselfuzz check hex-select-sfmin-nan.ll --target=hexagon:v67 --selector=dag -O0 --args='float 1.0, float 0x7FF8000000000000'
; expected: float 0x7FF8000000000000
; actual:   float 1.000000e+00
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define float @f(float %x, float %y) {
  %c = fcmp olt float %x, %y
  %r = select i1 %c, float %x, float %y
  ret float %r
}
