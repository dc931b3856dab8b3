; iselfuzz check ppc-splat-extending-load.ll --target=ppc64 -mcpu=pwr8 --selector=dag -O0 --args='ptr 0x8012000; 0x8012000 = [x00 * 16, x776530]'
; expected: <3 x i48> <i48 1, i48 1, i48 30564>
; actual:   <3 x i48> <i48 1, i48 1, i48 2003120129>
target datalayout = "E-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64-unknown-linux-musl"

define <3 x i48> @f(ptr %0) {
  %2 = load <3 x i48>, ptr %0, align 64
  %3 = xor <3 x i48> %2, splat (i48 1)
  ret <3 x i48> %3
}
