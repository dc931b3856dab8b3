define i64 @f(i64 %x) {
  %any = freeze i64 poison
  %a = add i64 %any, %x
  %b = mul i64 %a, 3
  %c = mul i64 %any, 3
  %r = sub i64 %b, %c
  ret i64 %r
}
