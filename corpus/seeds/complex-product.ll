; Products of complex numbers that lie side by side.
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) {
  %a.re = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
  %a.im = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 1, i32 3>
  %b.re = shufflevector <4 x i32> %b, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
  %b.im = shufflevector <4 x i32> %b, <4 x i32> poison, <2 x i32> <i32 1, i32 3>
  %rr = mul <2 x i32> %a.re, %b.re
  %ii = mul <2 x i32> %a.im, %b.im
  %ri = mul <2 x i32> %a.re, %b.im
  %ir = mul <2 x i32> %a.im, %b.re
  %re = sub <2 x i32> %rr, %ii
  %im = add <2 x i32> %ri, %ir
  %r = shufflevector <2 x i32> %re, <2 x i32> %im, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i32> %r
}
