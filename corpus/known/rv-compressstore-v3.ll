define void @f(ptr %p, i8 %bits) {
  %cut = trunc i8 %bits to i3
  %mask = bitcast i3 %cut to <3 x i1>
  call void @llvm.masked.compressstore.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, ptr %p, <3 x i1> %mask)
  ret void
}

declare void @llvm.masked.compressstore.v3i8(<3 x i8>, ptr, <3 x i1>)
