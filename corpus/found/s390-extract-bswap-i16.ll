; iselfuzz check s390-extract-bswap-i16.ll --target=s390x:z13 --selector=dag -O0 --args='<1 x i16> <i16 258>, ptr 0x8070000, <1 x i8> <i8 0>, ptr 0x8080000; 0x8070000 = [x0000]; 0x8080000 = [x0000]'
; expected: at argument 4 + 0: 02 01
; actual:   at argument 4 + 0: c7 95
target datalayout = "E-S64-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"

define void @f(<1 x i16> %0, ptr %1, <1 x i8> %2, ptr %3) {
  %5 = zext <1 x i8> %2 to <1 x i16>
  %6 = call <1 x i16> @llvm.bswap.v1i16(<1 x i16> %0)
  store <1 x i16> %5, ptr %1, align 2
  store <1 x i16> %6, ptr %3, align 2
  ret void
}

declare <1 x i16> @llvm.bswap.v1i16(<1 x i16>)
