; iselfuzz check x86-return-third-double-snan.ll --target=x86_64:baseline --selector=dag -O0 --function=f --args='i64 -3377699720527872'
; expected: i64 -3377699720527872
; actual:   i64 -1125899906842624
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 %bits) {
  %x = bitcast i64 %bits to double
  %three = call [3 x double] @last(double %x)
  %y = extractvalue [3 x double] %three, 2
  %r = bitcast double %y to i64
  ret i64 %r
}

define [3 x double] @last(double %x) {
  %r = insertvalue [3 x double] zeroinitializer, double %x, 2
  ret [3 x double] %r
}
