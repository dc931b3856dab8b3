define i64 @f(i16 signext %x) {
  %r = sext i16 %x to i64
  ret i64 %r
}
