; iselfuzz check a64-splice-nxv32i1.ll --target=aarch64 -mattr=+sve --selector=dag -O0 --args='vscale 1; i1 true'
; expected: i1 true
; actual:   i1 false
define i1 @f(i1 %b) {
  %v = insertelement <vscale x 32 x i1> zeroinitializer, i1 %b, i64 1
  %s = call <vscale x 32 x i1> @llvm.vector.splice.nxv32i1(<vscale x 32 x i1> %v, <vscale x 32 x i1> zeroinitializer, i32 1)
  %r = extractelement <vscale x 32 x i1> %s, i64 0
  ret i1 %r
}

declare <vscale x 32 x i1> @llvm.vector.splice.nxv32i1(<vscale x 32 x i1>, <vscale x 32 x i1>, i32)
