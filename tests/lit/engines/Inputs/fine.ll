define i32 @f(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %less = icmp slt i32 %product, 77
  %chosen = select i1 %less, i32 %a, i32 %product
  ret i32 %chosen
}
