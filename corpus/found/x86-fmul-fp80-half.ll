; iselfuzz check x86-fmul-fp80-half.ll --target=x86_64:baseline --selector=gisel -O1 --args='x86_fp80 0xK3FFF8000000000000000'
; expected: x86_fp80 0xK3FFE8000000000000000
; actual:   x86_fp80 0xK3FFF8000000000000000
define x86_fp80 @f(x86_fp80 %x) {
  %half = fmul x86_fp80 %x, 0xK3FFE8000000000000000
  ret x86_fp80 %half
}
