; iselfuzz: --target=x86_64:sse4 -O1
define i128 @sum(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}
