define <2 x i64> @f(<8 x i16> %words, <4 x i32> %ints) {
  %wc = icmp sgt <8 x i16> %words, zeroinitializer
  %ic = icmp sgt <4 x i32> %ints, zeroinitializer
  %wm = sext <8 x i1> %wc to <8 x i16>
  %im = sext <4 x i1> %ic to <4 x i32>
  %a = bitcast <8 x i16> %wm to <2 x i64>
  %b = bitcast <4 x i32> %im to <2 x i64>
  %r = shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x i64> %r
}
