; iselfuzz check wasm-indirectbr-dominance.ll --target=wasm32:generic --selector=dag -O0
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define i32 @f(i32 %x) {
  indirectbr ptr blockaddress(@f, %first), [label %first]

first:
  %y = add i32 %x, 1
  indirectbr ptr blockaddress(@f, %second), [label %second]

second:
  ret i32 %y
}
