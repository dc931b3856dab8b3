; iselfuzz check mips-msa-splat-big-endian.ll --target=mips:msa --selector=dag -O0
; expected: <4 x i64> <i64 1, i64 1, i64 1, i64 1>
; actual:   <4 x i64> <i64 4294967296, i64 4294967296, i64 4294967296, i64 4294967296>
target datalayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mips-unknown-linux-gnu"

define <4 x i64> @f() {
  ret <4 x i64> <i64 1, i64 1, i64 1, i64 1>
}
