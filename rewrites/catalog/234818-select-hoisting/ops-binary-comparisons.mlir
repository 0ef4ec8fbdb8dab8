// EXPECT: proved
// WHY: Every comparison, with each predicate.
// FORALL: any.op in ops(elementwise, pure, arity=2)
// FORALL: !T in vector<4xi32>, vector<4xf32>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xi32>
!M = i1

func.func @src(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> vector<4xi1> {
  %l = "any.op"(%a0, %a1) : (!T, !T) -> vector<4xi1>
  %r = "any.op"(%b0, %b1) : (!T, !T) -> vector<4xi1>
  %out = arith.select %m, %l, %r : !M, vector<4xi1>
  return %out : vector<4xi1>
}

func.func @tgt(%m: !M, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> vector<4xi1> {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %s1 = arith.select %m, %a1, %b1 : !M, !T
  %out = "any.op"(%s0, %s1) : (!T, !T) -> vector<4xi1>
  return %out : vector<4xi1>
}
