; iselfuzz check rv-lane-mask-step-wraps.ll --target=riscv64:v --selector=dag -O0 --args='vscale 16; i8 0, i8 1'
; expected: i1 false
; actual:   i1 true
define i1 @f(i8 %0, i8 %1) {
  %3 = call <vscale x 32 x i1> @llvm.get.active.lane.mask.nxv32i1.i8(i8 %0, i8 %1)
  %4 = extractelement <vscale x 32 x i1> %3, i64 256
  ret i1 %4
}
