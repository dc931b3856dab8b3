; iselfuzz check x86-shl-poison-lane-spills.ll --target=x86_64:sse4 --selector=dag -O0 --args='<16 x i8> <i8 -128, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, <16 x i8> splat (i8 4)'
; expected: <16 x i8> <i8 poison, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16>
; actual:   <16 x i8> <i8 16, i8 24, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16, i8 16>
define <16 x i8> @f(<16 x i8> %x, <16 x i8> %amount) {
  %bit = sub nuw nsw <16 x i8> splat (i8 1), %x
  %r = shl <16 x i8> %bit, %amount
  ret <16 x i8> %r
}
