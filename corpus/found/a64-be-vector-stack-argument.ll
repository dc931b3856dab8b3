; iselfuzz check a64-be-vector-stack-argument.ll --target=aarch64_be:neon --selector=dag -O0 --function=f --args='<4 x i8> <i8 1, i8 2, i8 3, i8 4>'
; expected: <4 x i8> <i8 1, i8 2, i8 3, i8 4>
; actual:   <4 x i8> <i8 0, i8 3, i8 0, i8 4>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <4 x i8> @f(<4 x i8> %0) {
  %2 = call <4 x i8> @callee([8 x double] zeroinitializer, <4 x i8> %0)
  ret <4 x i8> %2
}

define <4 x i8> @callee([8 x double] %0, <4 x i8> %1) {
  ret <4 x i8> %1
}
