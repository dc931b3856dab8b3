; Both halves of a product, folded into one.
define i64 @f(i64 %a, ptr %p) {
  %limb = load i64, ptr %p
  %low = mul i64 %a, %limb
  %wide.a = zext i64 %a to i128
  %wide.limb = zext i64 %limb to i128
  %product = mul nuw i128 %wide.a, %wide.limb
  %top = lshr i128 %product, 64
  %high = trunc i128 %top to i64
  store i64 %low, ptr %p
  %r = xor i64 %high, %low
  ret i64 %r
}
