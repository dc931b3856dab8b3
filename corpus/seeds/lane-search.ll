; The first lane that matches, by way of a mask as a number.
define i16 @f(<16 x i8> %text, i8 %wanted) {
  %one = insertelement <16 x i8> poison, i8 %wanted, i32 0
  %all = shufflevector <16 x i8> %one, <16 x i8> poison, <16 x i32> zeroinitializer
  %matches = icmp eq <16 x i8> %text, %all
  %mask = bitcast <16 x i1> %matches to i16
  %r = call i16 @llvm.cttz.i16(i16 %mask, i1 false)
  ret i16 %r
}
