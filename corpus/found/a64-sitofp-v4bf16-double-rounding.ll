; iselfuzz check a64-sitofp-v4bf16-double-rounding.ll --target=aarch64:neon --selector=dag -O0 --args='<4 x i32> <i32 16842753, i32 0, i32 0, i32 0>'
; expected: <4 x bfloat> <bfloat 0xR4B81, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
; actual:   <4 x bfloat> <bfloat 0xR4B80, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0000>
define <4 x bfloat> @f(<4 x i32> %x) {
  %r = sitofp <4 x i32> %x to <4 x bfloat>
  ret <4 x bfloat> %r
}
