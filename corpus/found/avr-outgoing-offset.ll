; iselfuzz check avr-outgoing-offset.ll --target=avr --selector=dag -O0 --function=f
; expected: <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 false, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, ...
; actual:   <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i...
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define <16 x i1> @f(<16 x i8> %0) addrspace(1) {
  %2 = call fastcc addrspace(1) <16 x i1> @callee2(<16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> %0, <16 x i8> zeroinitializer)
  ret <16 x i1> %2
}

define internal fastcc <16 x i1> @callee2(<16 x i8> %0, <16 x i8> %1, <16 x i8> %2, <16 x i8> %3, <16 x i8> %4, <16 x i8> %5, <16 x i8> %6, <16 x i8> %7) addrspace(1) {
  %9 = icmp ult <16 x i8> zeroinitializer, %6
  ret <16 x i1> %9
}
