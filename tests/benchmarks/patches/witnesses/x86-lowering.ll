; Options: --target x86_64:baseline --selector dag -O2
; Sign bits may be ones, and the result is then zero.
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) nounwind {
  %x = and <4 x i32> %a, splat (i32 65535)
  %y = ashr <4 x i32> %b, splat (i32 16)
  %r = call <4 x i32> @llvm.usub.sat.v4i32(<4 x i32> %x, <4 x i32> %y)
  ret <4 x i32> %r
}
