; iselfuzz check hex-volatile-load-v2i1.ll --target=hexagon --selector=dag -O0 --args='ptr 0x8010000; 0x8010000 = [x00]'
; expected: a volatile read of 1 byte
; actual:   no path with it
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"

define void @f(ptr %0) {
  %2 = load volatile <2 x i1>, ptr %0, align 1
  ret void
}
