; A constant table of structs.
@table = internal constant [4 x { i8, i16, i32 }] [
  { i8, i16, i32 } { i8 1, i16 -2, i32 3 }, { i8, i16, i32 } { i8 -4, i16 5, i32 -6 },
  { i8, i16, i32 } { i8 7, i16 -8, i32 9 }, { i8, i16, i32 } { i8 -10, i16 11, i32 -12 }]

define i64 @f(i8 %key, i64 %a) {
  %row = and i8 %key, 3
  %cell = getelementptr inbounds [4 x { i8, i16, i32 }], ptr @table, i64 0, i8 %row, i32 1
  %value = load i16, ptr %cell
  %wide = sext i16 %value to i64
  %r = mul i64 %wide, %a
  ret i64 %r
}
