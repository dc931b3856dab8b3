; iselfuzz check rv-shuffle-repeating-poison-index.ll --target=riscv64:v --selector=dag -O0 --args='vscale 4; <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>'
; expected: <16 x i32> <i32 2, i32 0, i32 3, i32 1, i32 6, i32 poison, i32 7, i32 5, i32 10, i32 8, i32 11, i32 9, i32 14, i32 12, i32 15, i32 13>
; actual:   <16 x i32> <i32 2, i32 0, i32 3, i32 1, i32 6, i32 0, i32 7, i32 5, i32 10, i32 8, i32 11, i32 9, i32 14, i32 8, i32 15, i32 13>
define <16 x i32> @f(<16 x i32> %0) {
  %2 = shufflevector <16 x i32> %0, <16 x i32> poison, <16 x i32> <i32 2, i32 0, i32 3, i32 1, i32 6, i32 poison, i32 7, i32 5, i32 10, i32 8, i32 11, i32 9, i32 14, i32 12, i32 15, i32 13>
  ret <16 x i32> %2
}
