; iselfuzz check a64-split-uitofp-double-rounding.ll --target=aarch64:neon --selector=dag -O0 --args='<4 x i64> <i64 1849688065, i64 0, i64 0, i64 0>'
; expected: <4 x bfloat> <bfloat 0xR4EDD, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
; actual:   <4 x bfloat> <bfloat 0xR4EDC, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
target triple = "aarch64-unknown-linux-gnu"

define <4 x bfloat> @f(<4 x i64> %x) {
  %r = uitofp <4 x i64> %x to <4 x bfloat>
  ret <4 x bfloat> %r
}
