define <8 x i16> @f(<8 x i16> %x, <8 x i16> %y) {
  %x.wide = sext <8 x i16> %x to <8 x i64>
  %y.wide = sext <8 x i16> %y to <8 x i64>
  %product = mul <8 x i64> %x.wide, %y.wide
  %high = lshr <8 x i64> %product, splat (i64 20)
  %r = trunc <8 x i64> %high to <8 x i16>
  ret <8 x i16> %r
}
