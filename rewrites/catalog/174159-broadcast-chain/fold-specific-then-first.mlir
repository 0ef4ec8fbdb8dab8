// EXPECT: proved
// WHY: The inner result is uniform, or poison in every active lane.
// FORALL: !T in f32, vector<2xi16>
!T = f32

func.func @src(%v: !T, %i: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : !T
  %outer = gpu.subgroup_broadcast %inner, first_active_lane : !T
  return %outer : !T
}

func.func @tgt(%v: !T, %i: i32) -> !T {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : !T
  return %inner : !T
}
