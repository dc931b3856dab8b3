; iselfuzz check rv-vector-cc-realign.ll --target=riscv64:v --selector=dag -O1 --function=f --args='vscale 2; <2 x i64> <i64 1, i64 2>'
; expected: <2 x i64> <i64 1, i64 2>
; actual:   what the stack held
define <2 x i64> @f(<2 x i64> %v) {
  call riscv_vector_cc void @realigns()
  ret <2 x i64> %v
}

define riscv_vector_cc void @realigns() {
  %slot = alloca i64, align 256
  call void @clobbers(ptr %slot)
  ret void
}

define void @clobbers(ptr %p) {
  store i64 0, ptr %p
  ret void
}
