; iselfuzz check x86-lrint-unaligned-load.ll --target=x86_64 --selector=dag -O0 --args='ptr 0x8010004; 0x8010004 = [x00 * 16]'
; expected: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
; actual:   fault: SIGSEGV
define <4 x i32> @f(ptr %p) {
  %x = load <4 x float>, ptr %p, align 4
  %r = call <4 x i32> @llvm.lrint.v4i32.v4f32(<4 x float> %x)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.lrint.v4i32.v4f32(<4 x float>)
