; iselfuzz check wasm-bitmask-v32i1.ll --target=wasm32:simd128 --selector=dag -O0 --args='<32 x i8> zeroinitializer'
; expected: i32 -1
; actual:   i32 589823
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define i32 @f(<32 x i8> %0) {
  %2 = icmp eq <32 x i8> %0, zeroinitializer
  %3 = bitcast <32 x i1> %2 to i32
  ret i32 %3
}
