// EXPECT: proved
// WHY: With F = select on a shared condition the rewrite is sound, but its result matches the
// WHY: pattern again, with the conditions swapped.

func.func @src(%m: i1, %c: i1, %a0: i32, %a1: i32, %b0: i32, %b1: i32) -> i32 {
  %l = arith.select %c, %a0, %a1 : i32
  %r = arith.select %c, %b0, %b1 : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %c: i1, %a0: i32, %a1: i32, %b0: i32, %b1: i32) -> i32 {
  %s0 = arith.select %m, %a0, %b0 : i32
  %s1 = arith.select %m, %a1, %b1 : i32
  %out = arith.select %c, %s0, %s1 : i32
  return %out : i32
}
