; iselfuzz check a64-preserve-none-byval.ll --function=f --target=aarch64 --selector=gisel -O0 --args='ptr 0x8010000; 0x8010000 = [xa5 * 8]'
; expected: at argument 1 + 0: a5 a5 a5 a5 a5 a5 a5 a5
; actual:   at argument 1 + 0: 00 00 00 00 00 00 00 00
define void @f(ptr %p) {
  call preserve_nonecc void @g(ptr byval(i64) align 8 %p)
  ret void
}

define preserve_nonecc void @g(ptr byval(i64) align 8 %copy) {
  store i64 0, ptr %copy
  ret void
}
