; iselfuzz check amdgcn-copysign-v2f16-sign.ll --target=amdgcn:gfx900 --selector=dag -O1 --args='<2 x half> zeroinitializer, <2 x double> <double -1.0, double -1.0>'
; expected: <2 x half> <half 0xH8000, half 0xH8000>
; actual:   <2 x half> <half 0xH0000, half 0xH0000>
define <2 x half> @f(<2 x half> %x, <2 x double> %y) {
  %sign = fptrunc <2 x double> %y to <2 x half>
  %r = call <2 x half> @llvm.copysign.v2f16(<2 x half> %x, <2 x half> %sign)
  ret <2 x half> %r
}

declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
