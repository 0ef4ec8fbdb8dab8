// EXPECT: proved
// WHY: Every unary op that the pattern admits and that keeps its type, under a scalar and a vector
// WHY: condition.
// FORALL: any.op in ops(elementwise, pure, arity=1)
// FORALL: !T in vector<4xi32>, vector<4xf32>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xi32>
!M = i1

func.func @src(%m: !M, %a0: !T, %b0: !T) -> !T {
  %l = "any.op"(%a0) : (!T) -> !T
  %r = "any.op"(%b0) : (!T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M, %a0: !T, %b0: !T) -> !T {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %out = "any.op"(%s0) : (!T) -> !T
  return %out : !T
}
