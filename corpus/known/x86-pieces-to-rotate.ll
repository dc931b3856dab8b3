define i1 @f(i7 %x) {
  %up = shl i7 %x, 4
  %top = and i7 %x, -16
  %r = icmp ne i7 %up, %top
  ret i1 %r
}
