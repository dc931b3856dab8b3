; iselfuzz check mips-spill-drops-sext.ll --target=mips64el:r2 --selector=dag -O2 --args='i64 4294967296'
; expected: i64 0
; actual:   i64 4294967296
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

define i64 @f(i64 %0) {
  %2 = trunc i64 %0 to i32
  %3 = sext i32 %2 to i64
  call void asm sideeffect "", "~{$1},~{$2},~{$3},~{$4},~{$5},~{$6},~{$7},~{$8},~{$9},~{$10},~{$11},~{$12},~{$13},~{$14},~{$15},~{$16},~{$17},~{$18},~{$19},~{$20},~{$21},~{$22},~{$23},~{$24},~{$25},~{$28},~{$30},~{$31}"()
  ret i64 %3
}
