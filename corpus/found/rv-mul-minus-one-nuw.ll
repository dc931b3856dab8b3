; iselfuzz check rv-mul-minus-one-nuw.ll --target=riscv64:i --selector=gisel -O1 --args='i64 1'
; expected: i64 9223372036854775807
; actual:   i64 0
define i64 @f(i64 %0) {
  %2 = mul nuw i64 %0, -1
  %3 = lshr i64 %2, 1
  ret i64 %3
}
