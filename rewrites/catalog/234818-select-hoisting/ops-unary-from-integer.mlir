// EXPECT: proved
// WHY: Every admitted cast from an integer.
// FORALL: any.op in ops(elementwise, pure, arity=1)
// FORALL: !R in vector<4xi8>, vector<4xi64>, vector<4xindex>, vector<4xf32>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xi32>
!R = vector<4xi8>
!M = i1

func.func @src(%m: !M, %a0: !T, %b0: !T) -> !R {
  %l = "any.op"(%a0) : (!T) -> !R
  %r = "any.op"(%b0) : (!T) -> !R
  %out = arith.select %m, %l, %r : !M, !R
  return %out : !R
}

func.func @tgt(%m: !M, %a0: !T, %b0: !T) -> !R {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %out = "any.op"(%s0) : (!T) -> !R
  return %out : !R
}
