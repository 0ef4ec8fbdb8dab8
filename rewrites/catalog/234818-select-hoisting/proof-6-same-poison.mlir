// EXPECT: proved
// WHY: Step 6: an F that propagates poison is poison in the same places on both sides, so the
// WHY: reverse rewrite holds too.
// FORALL: !M in i1, vector<4xi1>
!M = i1
!T = vector<4xi32>

func.func @src(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %s1 = arith.select %m, %a1, %b1 : !M, !T
  %out = "refine.function"(%s0, %s1) {name = "F", propagates_poison} : (!T, !T) -> !T
  return %out : !T
}

func.func @tgt(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %l = "refine.function"(%a0, %a1) {name = "F", propagates_poison} : (!T, !T) -> !T
  %r = "refine.function"(%b0, %b1) {name = "F", propagates_poison} : (!T, !T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}
