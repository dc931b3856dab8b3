; iselfuzz check s390-mask-stack-argument.ll --target=s390x:z13 --selector=dag -O0 --function=f --args='<2 x i1> <i1 true, i1 false>'
; expected: <2 x i1> <i1 true, i1 false>
; actual:   <2 x i1> <i1 true, i1 true>
target datalayout = "E-S64-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"

define <2 x i1> @f(<2 x i1> %0) {
  %2 = call <2 x i1> @last(<16 x i64> zeroinitializer, <2 x i1> %0)
  ret <2 x i1> %2
}

define <2 x i1> @last(<16 x i64> %0, <2 x i1> %1) {
  ret <2 x i1> %1
}
