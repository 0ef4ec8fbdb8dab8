// EXPECT: proved
// WHY: If M is the same in every lane, even poison, a broadcast hoists, with two different indices
// WHY: too.

func.func @src(%m: i1 {refine.uniform}, %a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %l = gpu.subgroup_broadcast %a, specific_lane %zero : i32
  %r = gpu.subgroup_broadcast %b, specific_lane %one : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1 {refine.uniform}, %a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %s0 = arith.select %m, %a, %b : i32
  %s1 = arith.select %m, %zero, %one : i32
  %out = gpu.subgroup_broadcast %s0, specific_lane %s1 : i32
  return %out : i32
}
