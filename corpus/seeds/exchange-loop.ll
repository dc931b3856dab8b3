; A compare-and-exchange loop between fences.
define i32 @f(ptr %p, i32 %a) {
entry:
  %first = load atomic i32, ptr %p monotonic, align 4
  fence acquire
  br label %loop

loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, %a
  %pair = cmpxchg ptr %p, i32 %old, i32 %new seq_cst acquire
  %seen = extractvalue { i32, i1 } %pair, 0
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %exit, label %loop

exit:
  fence release
  ret i32 %seen
}
