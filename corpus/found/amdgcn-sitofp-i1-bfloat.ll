; iselfuzz check amdgcn-sitofp-i1-bfloat.ll --target=amdgcn:gfx900 --selector=gisel -O0 --args='i1 true'
; expected: bfloat 0xRBF80
; actual:   bfloat 0xRBC00
define bfloat @f(i1 %b) {
  %r = sitofp i1 %b to bfloat
  ret bfloat %r
}
