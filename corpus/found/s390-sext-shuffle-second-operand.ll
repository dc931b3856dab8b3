; iselfuzz check s390-sext-shuffle-second-operand.ll --target=s390x:z13 --selector=dag -O0 --args='<8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 1>, <8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 2, i8 0, i8 0>'
; expected: <16 x i64> <i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 2, i64 poison, i64 2, i64 poison, i64 0, i64 0, i64 0, i64 0, i64 0>
; actual:   <16 x i64> <i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 2, i64 -101, i64 45, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0>
target datalayout = "E-S64-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"

define <16 x i64> @f(<8 x i8> %0, <8 x i8> %1) {
  %3 = shufflevector <8 x i8> %0, <8 x i8> %1, <16 x i32> <i32 8, i32 10, i32 15, i32 0, i32 1, i32 0, i32 5, i32 13, i32 poison, i32 13, i32 poison, i32 5, i32 0, i32 11, i32 1, i32 4>
  %4 = sext <16 x i8> %3 to <16 x i64>
  ret <16 x i64> %4
}
