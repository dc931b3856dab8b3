; iselfuzz check rv-bfloat-vector-argument-snan.ll --target=riscv64:gc --selector=dag -O0 --function=f --args='i16 32672'
; expected: i16 32672
; actual:   i16 32736
define i16 @f(i16 %bits) {
  %v = bitcast i16 %bits to <1 x bfloat>
  %r = call i16 @callee(<1 x bfloat> %v)
  ret i16 %r
}

define i16 @callee(<1 x bfloat> %v) {
  %bits = bitcast <1 x bfloat> %v to i16
  ret i16 %bits
}
