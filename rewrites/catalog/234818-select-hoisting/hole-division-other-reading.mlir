// EXPECT: proved
// WHY: The division hole rests on a reading. It closes if a poison divisor gives poison, as the
// WHY: arith dialect says by default and LLVM does not.
// READING: poison-division
// FORALL: arith.divui in arith.divui, arith.divsi, arith.ceildivui, arith.ceildivsi, arith.floordivsi, arith.remui, arith.remsi

func.func @src(%m: i1, %a: i32, %b: i32) -> i32 {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %l = arith.divui %a, %three : i32
  %r = arith.divui %b, %five : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32, %b: i32) -> i32 {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %s0 = arith.select %m, %a, %b : i32
  %s1 = arith.select %m, %three, %five : i32
  %out = arith.divui %s0, %s1 : i32
  return %out : i32
}
