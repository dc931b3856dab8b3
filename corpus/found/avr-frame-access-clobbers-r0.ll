; iselfuzz check avr-frame-access-clobbers-r0.ll --target=avr --selector=dag -O1
; expected: <32 x i8> <i8 -112, i8 124, i8 102, i8 43, i8 2, i8 -16, i8 -7, i8 -26, i8 -90, i8 11, i8 -60, i8 59, i8 6, i8 122, i8 120, i8 -124, i8 -30, i8 86,...
; actual:   <32 x i8> <i8 -112, i8 124, i8 102, i8 43, i8 2, i8 -16, i8 -7, i8 -26, i8 -90, i8 11, i8 -60, i8 59, i8 6, i8 122, i8 120, i8 -124, i8 -30, i8 86,...
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define <32 x i8> @f(ptr %0, <32 x i16> %1) addrspace(1) {
  %3 = trunc <32 x i16> %1 to <32 x i8>
  %4 = load <32 x i8>, ptr %0, align 2
  %5 = mul <32 x i8> %4, splat (i8 -3)
  %6 = add <32 x i8> %3, %5
  ret <32 x i8> %6
}
