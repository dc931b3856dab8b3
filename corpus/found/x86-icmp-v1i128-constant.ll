; iselfuzz check x86-icmp-v1i128-constant.ll --target=x86_64:baseline --selector=dag -O0 --args='<1 x i128> <i128 0>'
; expected: <1 x i1> <i1 true>
; actual:   <1 x i1> <i1 false>
define <1 x i1> @f(<1 x i128> %x) {
  %r = icmp sge <1 x i128> %x, <i128 -1>
  ret <1 x i1> %r
}
