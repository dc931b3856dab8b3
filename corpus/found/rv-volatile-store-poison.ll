; iselfuzz check rv-volatile-store-poison.ll --target=riscv64:i --selector=gisel -O1 --args='ptr 0x8010000; 0x8010000 = [x00 * 8]'
; expected: a volatile write of 8 bytes
; actual:   no path with it
define void @f(ptr %p) {
  store volatile i64 poison, ptr %p
  ret void
}
