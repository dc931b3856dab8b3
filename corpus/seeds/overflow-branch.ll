; A branch on the flag of an operation whose result lives on.
define i64 @f(i64 %a, i64 %b) {
entry:
  %pair = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %a, i64 %b)
  %value = extractvalue { i64, i1 } %pair, 0
  %flag = extractvalue { i64, i1 } %pair, 1
  %rare = call i1 @llvm.expect.i1(i1 %flag, i1 false)
  br i1 %rare, label %clamp, label %exit

clamp:
  %sign = ashr i64 %a, 63
  %limit = xor i64 %sign, 9223372036854775807
  ret i64 %limit

exit:
  ret i64 %value
}
