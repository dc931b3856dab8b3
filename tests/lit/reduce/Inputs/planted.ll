; planted-llc fails on this for as long as it holds the long number.
@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define i32 @f(i32 %x, i32 %y, ptr %p) minsize {
  %product = mul nsw i32 %x, %y
  store i32 %product, ptr %p
  %small = icmp ult i32 %product, 7
  br i1 %small, label %then, label %end
then:
  %kept = xor i32 %product, 12345
  store volatile i32 %kept, ptr @table
  br label %end
end:
  ret i32 %product
}
