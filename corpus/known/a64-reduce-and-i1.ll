define i1 @f(<4 x i16> %v) {
  %bits = trunc <4 x i16> %v to <4 x i1>
  %r = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %bits)
  ret i1 %r
}

declare i1 @llvm.vector.reduce.and.v4i1(<4 x i1>)
