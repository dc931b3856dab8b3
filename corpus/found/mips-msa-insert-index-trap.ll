; iselfuzz check mips-msa-insert-index-trap.ll --target=mipsel:msa --selector=dag -O0 --args='i32 0, i32 536870912'
; expected: <4 x i32> <i32 poison, i32 poison, i32 poison, i32 poison>
; actual:   fault: SIGFPE
define <4 x i32> @f(i32 %0, i32 %1) {
  %3 = insertelement <4 x i32> zeroinitializer, i32 %0, i32 %1
  ret <4 x i32> %3
}
