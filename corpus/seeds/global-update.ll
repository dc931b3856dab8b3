; Neighbouring globals, changed in place, and a copy between them.
@counts = global [4 x i16] [i16 1, i16 2, i16 3, i16 4], align 8
@saved = global [4 x i16] zeroinitializer, align 8

define i1 @f(i16 %a) {
  %old = load i16, ptr getelementptr (i8, ptr @counts, i64 4)
  %new = sub i16 %old, %a
  store i16 %new, ptr getelementptr (i8, ptr @counts, i64 4)
  call void @llvm.memcpy.p0.p0.i64(ptr @saved, ptr @counts, i64 7, i1 false)
  %r = icmp eq i16 %new, 0
  ret i1 %r
}
