// EXPECT: proved
// WHY: Every admitted op from a float to another type: casts and class tests.
// FORALL: any.op in ops(elementwise, pure, arity=1)
// FORALL: !R in vector<4xi1>, vector<4xf8E5M2>, vector<4xbf16>, vector<4xf32>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xf16>
!R = vector<4xi1>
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
