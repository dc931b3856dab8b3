define i32 @f(i32 %x) {
  %r = add i32 %x, 12345
  ret i32 %r
}
