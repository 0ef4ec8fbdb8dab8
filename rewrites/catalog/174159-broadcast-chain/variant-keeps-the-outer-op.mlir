// EXPECT: refuted
// WHY: The inner op picks the lane. Keeping the outer one picks another.

func.func @src(%v: f32 {llvm.noundef}, %j: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : f32
  %outer = gpu.subgroup_broadcast %inner, specific_lane %j : f32
  return %outer : f32
}

func.func @tgt(%v: f32 {llvm.noundef}, %j: i32) -> f32 {
  %outer = gpu.subgroup_broadcast %v, specific_lane %j : f32
  return %outer : f32
}
