; iselfuzz check a64-preserve-all-x9.ll --target=aarch64:neon --selector=dag -O1 --function=f --args='i64 1'
; expected: i64 1
; actual:   an address on the stack
target triple = "aarch64-unknown-linux-gnu"

define i64 @f(i64 %x) {
  call preserve_allcc void @realigns()
  ret i64 %x
}

define preserve_allcc void @realigns() {
  %slot = alloca i8, align 32
  store volatile i8 0, ptr %slot
  ret void
}
