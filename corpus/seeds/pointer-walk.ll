; A loop that steps a pointer, for post-indexed addressing.
define i32 @f(ptr %start, i32 %seed) {
entry:
  %end = getelementptr inbounds i16, ptr %start, i64 5
  br label %loop

loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %seed, %entry ], [ %new, %loop ]
  %item = load i16, ptr %p
  %wide = sext i16 %item to i32
  %new = add i32 %sum, %wide
  %cut = trunc i32 %new to i16
  store i16 %cut, ptr %p
  %next = getelementptr inbounds i16, ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %new
}
