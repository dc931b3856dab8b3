define i32 @f(i32 %n, ptr %p) {
  %small = trunc nuw i32 %n to i2
  %lane = zext i2 %small to i64
  %old = load <4 x i32>, ptr %p
  %new = insertelement <4 x i32> %old, i32 7, i64 %lane
  store <4 x i32> %new, ptr %p
  ret i32 0
}
