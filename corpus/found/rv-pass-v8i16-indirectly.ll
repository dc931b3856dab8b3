; iselfuzz check rv-pass-v8i16-indirectly.ll --target=riscv64:i --selector=gisel -O1 --args='<8 x i16> <i16 0, i16 1, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0>'
; expected: i16 1
; actual:   i16 0
define i16 @f(<8 x i16> %0) {
  %2 = extractelement <8 x i16> %0, i64 1
  ret i16 %2
}
