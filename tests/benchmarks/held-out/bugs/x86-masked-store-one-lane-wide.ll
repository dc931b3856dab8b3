define void @f(<8 x i16> %x, ptr %p) {
  %t = trunc <8 x i16> %x to <8 x i8>
  call void @llvm.masked.store(<8 x i8> %t, ptr %p, <8 x i1> <i1 0, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0>)
  ret void
}
