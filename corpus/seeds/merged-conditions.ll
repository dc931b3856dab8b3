; A branch on a tree of comparisons, for split branches and conditional compares.
define void @f(i32 %a, i64 %b, float %x, ptr %out) {
entry:
  %p = icmp sgt i32 %a, 17
  %q = icmp ne i64 %b, 0
  %r = fcmp ult float %x, 1.0
  %both = select i1 %p, i1 %q, i1 false
  %either = or i1 %both, %r
  br i1 %either, label %then, label %exit

then:
  store i32 %a, ptr %out
  br label %exit

exit:
  ret void
}
