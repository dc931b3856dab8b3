; iselfuzz check ppc-shuffle-narrow-scalar.ll --target=ppc64:pwr8 --selector=dag -O1 --args='ptr 0x8010000, i32 1, <2 x i32> <i32 0, i32 0>; 0x8010000 = [x00 * 16]'
; expected: at argument 1 + 11: 01
; actual:   at argument 1 + 11: 00
define void @f(ptr %p, i32 %x, <2 x i32> %first) {
  %second = insertelement <2 x i32> poison, i32 %x, i64 0
  store <2 x i32> %first, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 8
  store <2 x i32> %second, ptr %q, align 8
  ret void
}
