// EXPECT: refuted
// WHY: The pattern is right to want equal attributes: the flag of one arm must not reach the other.

func.func @src(%m: i1, %a: i32, %k: i32, %b: i32) -> i32 {
  %l = arith.muli %a, %k overflow<nsw> : i32
  %r = arith.muli %b, %k overflow<nuw> : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32, %k: i32, %b: i32) -> i32 {
  %s0 = arith.select %m, %a, %b : i32
  %out = arith.muli %s0, %k overflow<nsw> : i32
  return %out : i32
}
