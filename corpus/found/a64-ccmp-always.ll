; iselfuzz check a64-ccmp-always.ll --target=aarch64:neon --selector=gisel -O1 --args='float 0.000000e+00, float -1.000000e+00, ptr 0x8010000; 0x8010000 = [x0000803f]'
; expected: float 1.000000e+00
; actual:   float 0.000000e+00
target triple = "aarch64-unknown-linux-gnu"

define float @f(float %x, float %y, ptr %p) {
  %never = fcmp false float %x, 1.000000e+00
  %greater = fcmp ugt float %x, %y
  %both = and i1 %never, %greater
  br i1 %both, label %zero, label %load

zero:
  ret float 0.000000e+00

load:
  %r = load float, ptr %p, align 4
  ret float %r
}
