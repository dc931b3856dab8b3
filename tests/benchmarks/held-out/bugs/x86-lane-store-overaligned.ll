define i32 @f(ptr %p, i32 %x, i64 %n) {
  %lane = and i64 %n, 1
  %old = load <2 x i32>, ptr %p, align 8
  %divisor = extractelement <2 x i32> %old, i64 1
  %new = insertelement <2 x i32> %old, i32 %x, i64 %lane
  store <2 x i32> %new, ptr %p, align 8
  %r = udiv i32 1000, %divisor
  ret i32 %r
}
