; iselfuzz check hex-libcall-stack-arguments.ll --target=hexagon:v67 --selector=dag -O0 --args='fp128 0xL00000000000000004007000000000000'
; expected: i8 127
; actual:   i8 0
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i8 @f(fp128 %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f128(fp128 %x)
  ret i8 %r
}

declare i8 @llvm.fptosi.sat.i8.f128(fp128)
