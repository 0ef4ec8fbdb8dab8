// EXPECT: proved
// WHY: Every ternary op that the pattern admits, arith.select among them.
// FORALL: any.op in ops(elementwise, pure, arity=3)
// FORALL: !U in vector<4xf64>, vector<4xi1>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xf64>
!U = vector<4xf64>
!M = i1

func.func @src(%m: !M, %a0: !U, %a1: !T, %a2: !T, %b0: !U, %b1: !T, %b2: !T) -> !T {
  %l = "any.op"(%a0, %a1, %a2) : (!U, !T, !T) -> !T
  %r = "any.op"(%b0, %b1, %b2) : (!U, !T, !T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M, %a0: !U, %a1: !T, %a2: !T, %b0: !U, %b1: !T, %b2: !T) -> !T {
  %s0 = arith.select %m, %a0, %b0 : !M, !U
  %s1 = arith.select %m, %a1, %b1 : !M, !T
  %s2 = arith.select %m, %a2, %b2 : !M, !T
  %out = "any.op"(%s0, %s1, %s2) : (!U, !T, !T) -> !T
  return %out : !T
}
