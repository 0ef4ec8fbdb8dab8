// EXPECT: refuted
// WHY: Step 4 is right to say "most": arith.select is elementwise and pure, and hides poison in the
// WHY: arm it does not pick.

func.func @src(%m: i1, %c: i1, %a: i32, %b: i32) -> i32 {
  %poison = ub.poison : i32
  %spoilt = arith.select %m, %poison, %a : i32
  %r = arith.select %c, %b, %spoilt : i32
  return %r : i32
}

func.func @tgt(%m: i1, %c: i1, %a: i32, %b: i32) -> i32 {
  %poison = ub.poison : i32
  %r = arith.select %c, %b, %a : i32
  %out = arith.select %m, %poison, %r : i32
  return %out : i32
}
