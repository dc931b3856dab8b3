@"g'$(touch ran)\0A" = global i32 0

define i32 @"f'\22; $(touch ran) ``` RUN: touch ran\0A[[x]]"(i32 %x) {
  %r = add i32 %x, 12345
  store i32 %r, ptr @"g'$(touch ran)\0A"
  ret i32 %r
}
