// EXPECT: proved
// WHY: The inner result is the same in every active lane, so broadcasting it again changes nothing.
// FORALL: !T in f32, vector<2xi16>
!T = f32

func.func @src(%v: !T) -> !T {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : !T
  %outer = gpu.subgroup_broadcast %inner, first_active_lane : !T
  return %outer : !T
}

func.func @tgt(%v: !T) -> !T {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : !T
  return %inner : !T
}
