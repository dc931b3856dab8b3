; iselfuzz check rv-compressstore-v3i8.ll --target=riscv64:v --selector=dag -O0 --args='vscale 2; ptr 0x8010000, <3 x i1> <i1 false, i1 true, i1 false>; 0x8010000 = [xa5 * 4]'
; expected: at argument 1 + 0: 00 a5
; actual:   at argument 1 + 0: a5 00
define void @f(ptr %p, <3 x i1> %mask) {
  call void @llvm.masked.compressstore.v3i8(<3 x i8> zeroinitializer, ptr %p, <3 x i1> %mask)
  ret void
}

declare void @llvm.masked.compressstore.v3i8(<3 x i8>, ptr, <3 x i1>)
