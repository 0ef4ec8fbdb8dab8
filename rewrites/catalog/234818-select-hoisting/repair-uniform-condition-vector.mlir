// EXPECT: proved
// WHY: A broadcast hoists under a uniform vector condition too. Here the pattern needs one shared
// WHY: index.
!T = vector<4xi32>

func.func @src(%m: vector<4xi1> {refine.uniform}, %a: !T, %b: !T) -> !T {
  %one = arith.constant 1 : i32
  %l = gpu.subgroup_broadcast %a, specific_lane %one : !T
  %r = gpu.subgroup_broadcast %b, specific_lane %one : !T
  %out = arith.select %m, %l, %r : vector<4xi1>, !T
  return %out : !T
}

func.func @tgt(%m: vector<4xi1> {refine.uniform}, %a: !T, %b: !T) -> !T {
  %one = arith.constant 1 : i32
  %s0 = arith.select %m, %a, %b : vector<4xi1>, !T
  %out = gpu.subgroup_broadcast %s0, specific_lane %one : !T
  return %out : !T
}
