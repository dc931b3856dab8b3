define <16 x i8> @f(<16 x i8> %v) {
  %r = shufflevector <16 x i8> %v, <16 x i8> zeroinitializer, <16 x i32> <i32 3, i32 17, i32 4, i32 19, i32 5, i32 21, i32 6, i32 23, i32 7, i32 25, i32 8, i32 27, i32 poison, i32 29, i32 poison, i32 31>
  ret <16 x i8> %r
}
