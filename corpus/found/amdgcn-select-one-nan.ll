; iselfuzz check amdgcn-select-one-nan.ll --target=amdgcn:gfx900 --selector=dag -O1 --args='float 0x7FF8000000000000'
; expected: float 3.000000e+00
; actual:   float 0x7FF8000000000000
define float @f(float %x) {
  %differs = fcmp one float %x, 3.0
  %r = select i1 %differs, float %x, float 3.0
  ret float %r
}
