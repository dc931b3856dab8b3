; iselfuzz check a64-cttz-elts-fixed.ll --target=aarch64 -mattr=+sve --selector=dag -O0 --args='vscale 1; <2 x i1> zeroinitializer'
; expected: i32 2
; actual:   i32 4
define i32 @f(<2 x i1> %mask) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1> %mask, i1 false)
  ret i32 %r
}

declare i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1>, i1)
