; A signed field of a packed struct is read, changed and written back.
define i32 @f(ptr %p, i32 %a) {
  %word = load i40, ptr %p, align 1
  %top = shl i40 %word, 9
  %field = ashr i40 %top, 21
  %old = trunc i40 %field to i32
  %new = add i32 %old, %a
  %cut = and i32 %new, 524287
  %wide = zext i32 %cut to i40
  %placed = shl i40 %wide, 12
  %rest = and i40 %word, -2147479553
  %whole = or i40 %rest, %placed
  store i40 %whole, ptr %p, align 1
  ret i32 %old
}
