; Known bits that cross from one block to another.
define i64 @f(i32 %a, i32 %b, ptr %out) {
entry:
  %small = and i32 %a, 4095
  %signed = ashr i32 %b, 20
  %less = icmp slt i32 %small, %signed
  br i1 %less, label %then, label %exit

then:
  store i32 %b, ptr %out
  br label %exit

exit:
  %merged = phi i32 [ %small, %entry ], [ %signed, %then ]
  %wide = sext i32 %merged to i64
  %r = sdiv i64 %wide, 12
  ret i64 %r
}
