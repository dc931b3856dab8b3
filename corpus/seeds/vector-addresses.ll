; A vector of addresses, taken apart.
define i32 @f(ptr %p, <2 x i32> %indices) {
  %low = and <2 x i32> %indices, splat (i32 7)
  %addresses = getelementptr i32, ptr %p, <2 x i32> %low
  %first = extractelement <2 x ptr> %addresses, i32 0
  %second = extractelement <2 x ptr> %addresses, i32 1
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %r = sub i32 %x, %y
  ret i32 %r
}
