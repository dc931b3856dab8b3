define i64 @f(i64 %x, i32 %y, i2 %way, i1 %c, ptr %p, i64 %z) {
entry:
  %key = zext i2 %way to i64
  br i1 %c, label %some, label %none
some:
  store i32 1, ptr %p
  br label %join
none:
  store i8 2, ptr %p
  br label %join
join:
  %step = phi i32 [ %y, %some ], [ 0, %none ]
  %low = trunc i64 %x to i32
  %sum = add i32 %step, %low
  %wide = zext i32 %sum to i64
  %r = add i64 %wide, %z
  switch i64 %key, label %never [
    i64 0, label %a
    i64 1, label %b
    i64 2, label %d
    i64 3, label %e
  ]
never:
  unreachable
a:
  ret i64 %r
b:
  store i64 %r, ptr %p
  ret i64 1
d:
  store i16 5, ptr %p
  ret i64 %r
e:
  store i32 7, ptr %p
  ret i64 %x
}
