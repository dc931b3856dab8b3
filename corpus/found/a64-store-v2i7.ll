; iselfuzz check a64-store-v2i7.ll --target=aarch64 --selector=gisel -O0 --args='ptr 0x8010000, <2 x i7> <i7 0, i7 1>; 0x8010000 = [x00 * 2]'
; expected: at argument 1 + 1: 80
; actual:   at argument 1 + 1: 81
define void @f(ptr %p, <2 x i7> %v) {
  store <2 x i7> %v, ptr %p, align 2
  ret void
}
