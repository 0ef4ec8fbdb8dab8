// EXPECT: refuted
// WHY: The division hole opens under a vector condition too, with one poison element.
!T = vector<4xi32>

func.func @src(%m: vector<4xi1>, %a: !T, %b: !T) -> !T {
  %three = arith.constant dense<3> : !T
  %five = arith.constant dense<5> : !T
  %l = arith.divui %a, %three : !T
  %r = arith.divui %b, %five : !T
  %out = arith.select %m, %l, %r : vector<4xi1>, !T
  return %out : !T
}

func.func @tgt(%m: vector<4xi1>, %a: !T, %b: !T) -> !T {
  %three = arith.constant dense<3> : !T
  %five = arith.constant dense<5> : !T
  %s0 = arith.select %m, %a, %b : vector<4xi1>, !T
  %s1 = arith.select %m, %three, %five : vector<4xi1>, !T
  %out = arith.divui %s0, %s1 : !T
  return %out : !T
}
