// EXPECT: proved
// WHY: Every admitted binary op that keeps its type. No division is pure with an unknown divisor.
// FORALL: any.op in ops(elementwise, pure, arity=2)
// FORALL: !T in vector<4xi32>, vector<4xf32>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xi32>
!M = i1

func.func @src(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %l = "any.op"(%a0, %a1) : (!T, !T) -> !T
  %r = "any.op"(%b0, %b1) : (!T, !T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %s1 = arith.select %m, %a1, %b1 : !M, !T
  %out = "any.op"(%s0, %s1) : (!T, !T) -> !T
  return %out : !T
}
