// EXPECT: refuted
// WHY: The pattern is right to want Elementwise: a shuffle moves elements away from their part of
// WHY: M.
!T = vector<2xi32>

func.func @src(%m: vector<2xi1>, %a: !T, %b: !T) -> !T {
  %l = vector.shuffle %a, %a [1, 0] : !T, !T
  %r = vector.shuffle %b, %b [1, 0] : !T, !T
  %out = arith.select %m, %l, %r : vector<2xi1>, !T
  return %out : !T
}

func.func @tgt(%m: vector<2xi1>, %a: !T, %b: !T) -> !T {
  %s0 = arith.select %m, %a, %b : vector<2xi1>, !T
  %out = vector.shuffle %s0, %s0 [1, 0] : !T, !T
  return %out : !T
}
