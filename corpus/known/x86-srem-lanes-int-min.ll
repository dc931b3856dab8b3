define <8 x i16> @f(<8 x i16> %v) {
  %rest = srem <8 x i16> %v, <i16 4, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5>
  %some = icmp ne <8 x i16> %rest, zeroinitializer
  %r = sext <8 x i1> %some to <8 x i16>
  ret <8 x i16> %r
}
