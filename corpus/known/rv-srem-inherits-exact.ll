define i64 @f(i64 %x, i1 %whole) {
  %rest = srem i64 %x, 8
  %quotient = sdiv exact i64 %x, 8
  %r = select i1 %whole, i64 %quotient, i64 %rest
  ret i64 %r
}
