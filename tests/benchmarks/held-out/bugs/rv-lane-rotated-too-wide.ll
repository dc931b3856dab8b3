define i64 @f() {
  %zero = insertelement <4 x i8> zeroinitializer, i8 0, i64 0
  %late = xor <4 x i8> %zero, <i8 16, i8 -64, i8 3, i8 5>
  %turned = call <4 x i8> @llvm.fshl(<4 x i8> %late, <4 x i8> %late, <4 x i8> <i8 0, i8 3, i8 1, i8 2>)
  %first = extractelement <4 x i8> %turned, i64 0
  %first.wide = zext i8 %first to i64
  %flipped = xor i64 %first.wide, 64
  %second = extractelement <4 x i8> %turned, i64 1
  %second.wide = zext i8 %second to i64
  %r = or i64 %flipped, %second.wide
  ret i64 %r
}
