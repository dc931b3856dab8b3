; iselfuzz check x86-preserve-all-vzeroupper.ll --function=f --target=x86_64:avx2 --selector=dag -O0 --args='<8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1>'
; expected: <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1>
; actual:   <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>
define <8 x i32> @f(<8 x i32> %0) {
  call preserve_allcc void @g()
  ret <8 x i32> %0
}

define internal preserve_allcc void @g() noinline {
  call void @h()
  ret void
}

define internal void @h() noinline {
  ret void
}
