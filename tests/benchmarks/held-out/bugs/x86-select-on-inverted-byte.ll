define i32 @f(i8 %x, i32 %a, i32 %b, ptr %p, ptr %q) {
  %high = or i8 %x, -2
  store i8 %high, ptr %p
  %bit = xor i8 %high, -1
  store i8 %bit, ptr %q
  %is = icmp ne i8 %bit, 0
  %r = select i1 %is, i32 %a, i32 %b
  ret i32 %r
}
