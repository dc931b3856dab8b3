; iselfuzz check x86-ternlog-masked-broadcast.ll --target=x86_64:avx512 --selector=dag -O1 --args='<4 x i32> zeroinitializer, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer'
; expected: <4 x i32> <i32 1, i32 1, i32 1, i32 1>
; actual:   <4 x i32> <i32 0, i32 0, i32 0, i32 0>
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %c, <4 x i32> %key) {
  %mask = icmp eq <4 x i32> %key, zeroinitializer
  %bits = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> splat (i32 1), <4 x i32> %c, i32 4)
  %r = select <4 x i1> %mask, <4 x i32> %bits, <4 x i32> %c
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32>, <4 x i32>, <4 x i32>, i32)
