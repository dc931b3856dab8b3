; A load through one of two pointers, across a store that may overlap it.
define i32 @f(ptr %p, ptr %q, i32 %a) {
  %negative = icmp slt i32 %a, 0
  %chosen = select i1 %negative, ptr %p, ptr %q
  %before = load i32, ptr %chosen
  %sum = add i32 %before, %a
  store i32 %sum, ptr %q
  %after = load i32, ptr %p
  %r = sub i32 %after, %before
  ret i32 %r
}
