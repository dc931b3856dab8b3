; One stack object is written and read as three types.
define float @f(<4 x i16> %v, i8 %b) {
  %object = alloca i64, align 8
  store <4 x i16> %v, ptr %object
  %byte = getelementptr i8, ptr %object, i64 5
  store i8 %b, ptr %byte
  %half = getelementptr i8, ptr %object, i64 4
  %r = load float, ptr %half
  ret float %r
}
