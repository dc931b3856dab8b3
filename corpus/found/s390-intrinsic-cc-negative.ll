; iselfuzz check s390-intrinsic-cc-negative.ll --target=s390x:z13 --selector=dag -O0 --args='<16 x i8> zeroinitializer'
; expected: i1 false
; actual:   i1 true
define i1 @f(<16 x i8> %v) {
  %pair = call { <16 x i8>, i32 } @llvm.s390.vistrbs(<16 x i8> %v)
  %cc = extractvalue { <16 x i8>, i32 } %pair, 1
  %r = icmp slt i32 %cc, -1
  ret i1 %r
}

declare { <16 x i8>, i32 } @llvm.s390.vistrbs(<16 x i8>)
