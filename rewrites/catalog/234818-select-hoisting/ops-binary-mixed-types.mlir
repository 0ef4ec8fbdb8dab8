// EXPECT: proved
// WHY: The admitted ops whose two operands differ in type.
// FORALL: any.op in ops(elementwise, pure, arity=2)
// FORALL: !U in vector<4xi32>, vector<4xf8E8M0FNU>
// FORALL: !R in vector<4xf16>, vector<4xf32>, vector<4xf8E5M2>
// FORALL: !M in i1, vector<4xi1>
!T = vector<4xf16>
!U = vector<4xi32>
!R = vector<4xf16>
!M = i1

func.func @src(%m: !M, %a0: !T, %a1: !U, %b0: !T, %b1: !U) -> !R {
  %l = "any.op"(%a0, %a1) : (!T, !U) -> !R
  %r = "any.op"(%b0, %b1) : (!T, !U) -> !R
  %out = arith.select %m, %l, %r : !M, !R
  return %out : !R
}

func.func @tgt(%m: !M, %a0: !T, %a1: !U, %b0: !T, %b1: !U) -> !R {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %s1 = arith.select %m, %a1, %b1 : !M, !U
  %out = "any.op"(%s0, %s1) : (!T, !U) -> !R
  return %out : !R
}
