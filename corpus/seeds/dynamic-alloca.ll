; A frame whose size depends on an argument.
define i32 @f(i32 %n, i32 %a) {
  %last = and i32 %n, 7
  %count = add i32 %last, 1
  %array = alloca i32, i32 %count, align 32
  %slot = getelementptr i32, ptr %array, i32 %last
  store volatile i32 %n, ptr %array
  store volatile i32 %a, ptr %slot
  %r = load volatile i32, ptr %array
  ret i32 %r
}
