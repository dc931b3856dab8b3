; iselfuzz check a64-volatile-store-split-trunc.ll --target=aarch64 -mattr=+sve2 --selector=dag -O0 --args='vscale 1; ptr 0x8010000, <2 x i64> zeroinitializer; 0x8010000 = [x00 * 8]'
; expected: a volatile write of 8 bytes
; actual:   a volatile write of 4 bytes and a volatile write of 4 bytes
define void @f(ptr %p, <2 x i64> %v) {
  %narrow = trunc <2 x i64> %v to <2 x i32>
  store volatile <2 x i32> %narrow, ptr %p, align 8
  ret void
}
