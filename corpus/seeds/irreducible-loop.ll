; A loop with two entries.
define i32 @f(i32 %a, i32 %b) {
entry:
  %less = icmp ult i32 %a, %b
  br i1 %less, label %left, label %right

left:
  %x = phi i32 [ %a, %entry ], [ %halved, %right ]
  %i = phi i8 [ 0, %entry ], [ %j, %right ]
  %tripled = mul i32 %x, 3
  %next = add i8 %i, 1
  %done = icmp ugt i8 %i, 2
  br i1 %done, label %exit, label %right

right:
  %y = phi i32 [ %b, %entry ], [ %tripled, %left ]
  %j = phi i8 [ 1, %entry ], [ %next, %left ]
  %halved = ashr i32 %y, 1
  br label %left

exit:
  ret i32 %tripled
}
