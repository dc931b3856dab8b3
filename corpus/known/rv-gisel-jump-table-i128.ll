define i32 @f(i128 %key) {
  switch i128 %key, label %other [
    i128 0, label %a
    i128 1, label %b
    i128 2, label %c
    i128 3, label %d
    i128 4, label %e
  ]
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
d:
  ret i32 4
e:
  ret i32 5
other:
  ret i32 0
}
