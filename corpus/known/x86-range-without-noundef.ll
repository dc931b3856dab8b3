define i32 @f(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !range !0, !noundef !{}
  %b = load i32, ptr %q, !range !0
  %ac = icmp ne i32 %a, 0
  %bc = icmp ne i32 %b, 0
  %either = select i1 %ac, i1 true, i1 %bc
  %r = zext i1 %either to i32
  ret i32 %r
}

!0 = !{i32 0, i32 2}
