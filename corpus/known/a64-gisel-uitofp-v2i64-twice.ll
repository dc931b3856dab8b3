define <2 x float> @f(<2 x i64> %v) {
  %r = uitofp <2 x i64> %v to <2 x float>
  ret <2 x float> %r
}
