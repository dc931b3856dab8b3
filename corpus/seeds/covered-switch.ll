; A jump table without a range check, and with a likely case.
define i32 @f(i32 %key, i32 %a) {
entry:
  %low = and i32 %key, 3
  switch i32 %low, label %never [
    i32 0, label %zero
    i32 1, label %one
    i32 2, label %two
    i32 3, label %exit
  ], !prof !0

zero:
  %x = mul i32 %a, 9
  br label %exit

one:
  %y = lshr i32 %a, 5
  br label %exit

two:
  %z = sub i32 7, %a
  br label %exit

never:
  unreachable

exit:
  %r = phi i32 [ %a, %entry ], [ %x, %zero ], [ %y, %one ], [ %z, %two ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 0, i32 1, i32 900, i32 1, i32 1}
