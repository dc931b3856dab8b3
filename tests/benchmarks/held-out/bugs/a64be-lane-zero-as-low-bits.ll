define i64 @f(i8 %x) {
  %lanes = insertelement <8 x i8> undef, i8 %x, i64 0
  %bits = bitcast <8 x i8> %lanes to i64
  %r = lshr i64 %bits, 56
  ret i64 %r
}
