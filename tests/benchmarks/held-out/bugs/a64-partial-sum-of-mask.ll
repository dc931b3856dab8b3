define i32 @f(<16 x i8> %x) {
  %small = icmp slt <16 x i8> %x, splat (i8 9)
  %wide = sext <16 x i1> %small to <16 x i32>
  %parts = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> zeroinitializer, <16 x i32> %wide)
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %parts)
  ret i32 %r
}
