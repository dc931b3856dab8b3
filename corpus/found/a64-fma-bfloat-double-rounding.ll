; iselfuzz check a64-fma-bfloat-double-rounding.ll --target=aarch64:neon --selector=dag -O0 --args='bfloat 0xRC060, bfloat 0xR41F4, bfloat 0xR0002'
; expected: bfloat 0xRC2D5
; actual:   bfloat 0xRC2D6
define bfloat @f(bfloat %a, bfloat %b, bfloat %c) {
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  ret bfloat %r
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
