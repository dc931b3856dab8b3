; A dot product as the loop vectorizer leaves it.
define i32 @f(ptr %p, ptr %q) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sums = phi <8 x i32> [ zeroinitializer, %entry ], [ %new, %loop ]
  %at.p = getelementptr i8, ptr %p, i64 %i
  %at.q = getelementptr i8, ptr %q, i64 %i
  %x = load <8 x i8>, ptr %at.p, align 1
  %y = load <8 x i8>, ptr %at.q, align 1
  %wide.x = sext <8 x i8> %x to <8 x i32>
  %wide.y = zext <8 x i8> %y to <8 x i32>
  %products = mul <8 x i32> %wide.x, %wide.y
  %new = add <8 x i32> %sums, %products
  %next = add i64 %i, 8
  %done = icmp eq i64 %next, 24
  br i1 %done, label %exit, label %loop

exit:
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %new)
  ret i32 %r
}
