// EXPECT: proved
// WHY: The fold holds for any two indices, even bad or lane-varying ones.
// FORALL: !T in f32, vector<2xi16>
!T = f32

func.func @src(%v: !T, %i: i32, %j: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : !T
  %outer = gpu.subgroup_broadcast %inner, specific_lane %j : !T
  return %outer : !T
}

func.func @tgt(%v: !T, %i: i32, %j: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : !T
  return %inner : !T
}
