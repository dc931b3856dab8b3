define void @f(ptr %p, i64 %x) {
  %lane = zext i64 %x to i68
  %half = insertelement <2 x i68> poison, i68 %lane, i64 0
  %both = insertelement <2 x i68> %half, i68 %lane, i64 1
  store <2 x i68> %both, ptr %p
  ret void
}
