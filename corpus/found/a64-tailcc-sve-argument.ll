; iselfuzz check a64-tailcc-sve-argument.ll --target=aarch64:sve --selector=dag -O0 --function=f --args='vscale 1; <2 x float> zeroinitializer'
; expected: at @iselfuzz_calls + 1040: 00 00 00 00 00 00 00 00
; actual:   at @iselfuzz_calls + 1040: 23 bc d7 be 65 dd 7e 7b
target triple = "aarch64-unknown-linux-gnu"

define void @f(<vscale x 2 x float> %0) {
  %2 = call tailcc <vscale x 2 x float> @forward3(<vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> %0, <vscale x 2 x float> zeroinitializer)
  ret void
}

declare dso_local tailcc <vscale x 2 x float> @callee2(<vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>)

define internal tailcc <vscale x 2 x float> @forward3(<vscale x 2 x float> %0, <vscale x 2 x float> %1, <vscale x 2 x float> %2, <vscale x 2 x float> %3, <vscale x 2 x float> %4, <vscale x 2 x float> %5, <vscale x 2 x float> %6, <vscale x 2 x float> %7, <vscale x 2 x float> %8) {
  %10 = tail call tailcc <vscale x 2 x float> @callee2(<vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> zeroinitializer, <vscale x 2 x float> %7)
  ret <vscale x 2 x float> %10
}
