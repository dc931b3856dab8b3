; iselfuzz check amdgcn-fptosi-sat-half-i64.ll --target=amdgcn:gfx900 --selector=dag -O0 --args='half 0xH7C00'
; expected: i64 9223372036854775807
; actual:   i64 2147483647
define i64 @f(half %0) {
  %2 = call i64 @llvm.fptosi.sat.i64.f16(half %0)
  ret i64 %2
}

declare i64 @llvm.fptosi.sat.i64.f16(half)
