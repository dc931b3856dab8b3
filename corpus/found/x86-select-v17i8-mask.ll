; iselfuzz check x86-select-v17i8-mask.ll --target=x86_64 -mattr= --selector=dag -O0 --args='i17 -65536, ptr 0x8010000; 0x8010000 = [x0000000000000000000000000000000000]'
; expected: at argument 2 + 16: 07
; actual:   at argument 2 + 16: 00
define void @f(i17 %bits, ptr %p) {
  %mask = bitcast i17 %bits to <17 x i1>
  %r = select <17 x i1> %mask, <17 x i8> splat (i8 7), <17 x i8> zeroinitializer
  store <17 x i8> %r, ptr %p, align 1
  ret void
}
