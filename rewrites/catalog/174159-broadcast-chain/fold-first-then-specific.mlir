// EXPECT: proved
// WHY: The inner result is uniform. Where the outer index is bad, the source is poison.
// FORALL: !T in f32, vector<2xi16>
!T = f32

func.func @src(%v: !T, %j: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : !T
  %outer = gpu.subgroup_broadcast %inner, specific_lane %j : !T
  return %outer : !T
}

func.func @tgt(%v: !T, %j: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : !T
  return %inner : !T
}
