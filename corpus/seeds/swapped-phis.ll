; Phis that read one another, and one whose old value is used after the loop.
define i16 @f(i16 %a, i16 %b, i8 %n) {
entry:
  %last = and i8 %n, 3
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = phi i16 [ %a, %entry ], [ %y, %loop ]
  %y = phi i16 [ %b, %entry ], [ %z, %loop ]
  %z = sub i16 %x, %y
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %last
  br i1 %done, label %exit, label %loop

exit:
  %r = xor i16 %x, %z
  ret i16 %r
}
