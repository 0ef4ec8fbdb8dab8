// EXPECT: refuted
// WHY: The fold is a refinement and no equality: an outer op with a bad index adds poison.

func.func @src(%v: f32, %j: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : f32
  return %inner : f32
}

func.func @tgt(%v: f32, %j: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : f32
  %outer = gpu.subgroup_broadcast %inner, specific_lane %j : f32
  return %outer : f32
}
