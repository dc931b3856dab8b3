; iselfuzz check x86-parity-v1i1.ll --target=x86_64:avx512 --selector=dag -O0 --args='<1 x i1> <i1 false>, <1 x i1> <i1 true>'
; expected: i1 true
; actual:   i1 false
define i1 @f(<1 x i1> %a, <1 x i1> %b) {
  %sum = add <1 x i1> %a, %b
  %r = extractelement <1 x i1> %sum, i64 0
  ret i1 %r
}
