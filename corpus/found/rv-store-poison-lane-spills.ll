; iselfuzz check rv-store-poison-lane-spills.ll --target=riscv64:i --selector=dag -O0 --args='i64 0, i64 1, ptr 0x8010000; 0x8010000 = [x00 * 4]'
; expected: at argument 3 + 0: 00
; actual:   at argument 3 + 0: 80
define void @f(i64 %a, i64 %b, ptr %p) {
  %v0 = insertelement <3 x i64> zeroinitializer, i64 %a, i64 0
  %v = insertelement <3 x i64> %v0, i64 %b, i64 1
  %s = lshr exact <3 x i64> %v, splat (i64 1)
  %t = trunc <3 x i64> %s to <3 x i8>
  store <3 x i8> %t, ptr %p, align 4
  ret void
}
