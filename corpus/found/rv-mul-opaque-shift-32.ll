; iselfuzz check rv-mul-opaque-shift-32.ll --target=riscv32:im --selector=dag -O1 --args='i64 0'
; expected: i64 9223372036854775680
; actual:   i64 0
define i64 @f(i64 %x) {
  %product = mul i64 %x, 9223372036854775680
  %sum = add i64 %product, 9223372036854775680
  ret i64 %sum
}
