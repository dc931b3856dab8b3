; iselfuzz check x86-shuffle-overflow-is-sum.ll --target=x86_64:baseline --selector=dag -O0 --args='<8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 -1, i8 0>, ptr 0x8010000; 0x8010000 = [x00 * 16]'
; expected: at argument 2 + 8: 40
; actual:   at argument 2 + 8: 00
define void @f(<8 x i8> %x, ptr %p) {
  %r = call { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>, <8 x i8> %x)
  store { <8 x i8>, <8 x i1> } %r, ptr %p, align 8
  ret void
}

declare { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8>, <8 x i8>)
