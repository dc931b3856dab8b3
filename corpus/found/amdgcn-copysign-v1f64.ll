; iselfuzz check amdgcn-copysign-v1f64.ll --target=amdgcn:gfx900 --selector=dag -O2 --args='<1 x double> <double 1.0>, <1 x double> <double -2.0>, ptr 0x8010000, i64 0; 0x8010000 = [x00 * 16]'
; expected: buffer 0, byte 0: 0x00
; actual:   buffer 0, byte 0: 0xaf
define void @f(<1 x double> %x, <1 x double> %y, ptr %p, i64 %n) {
  %r = call <1 x double> @llvm.copysign.v1f64(<1 x double> %x, <1 x double> %y)
  store <1 x double> %r, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 8
  store i64 %n, ptr %q, align 8
  ret void
}

declare <1 x double> @llvm.copysign.v1f64(<1 x double>, <1 x double>)
