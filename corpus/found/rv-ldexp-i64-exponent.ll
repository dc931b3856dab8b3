; iselfuzz check rv-ldexp-i64-exponent.ll --target=riscv64:gc --selector=dag -O0 --args='float 1.0, i64 4294967296'
; expected: float 0x7FF0000000000000
; actual:   float 1.000000e+00
define float @f(float %0, i64 %1) {
  %3 = call float @llvm.ldexp.f32.i64(float %0, i64 %1)
  ret float %3
}

declare float @llvm.ldexp.f32.i64(float, i64)
