// EXPECT: refuted
// WHY: With two lane indices, a lane-varying M makes the index non-uniform, and the result poison.

func.func @src(%m: i1 {llvm.noundef}, %a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %l = gpu.subgroup_broadcast %a, specific_lane %zero : i32
  %r = gpu.subgroup_broadcast %a, specific_lane %one : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1 {llvm.noundef}, %a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %s0 = arith.select %m, %zero, %one : i32
  %out = gpu.subgroup_broadcast %a, specific_lane %s0 : i32
  return %out : i32
}
