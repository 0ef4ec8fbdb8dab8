// EXPECT: proved
// WHY: What is uniform over a set of lanes is uniform over the part of it that takes a branch.

func.func @src(%c: i1, %v: f32, %i: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : f32
  %r = scf.if %c -> f32 {
    %outer = gpu.subgroup_broadcast %inner, first_active_lane : f32
    scf.yield %outer : f32
  } else {
    scf.yield %v : f32
  }
  return %r : f32
}

func.func @tgt(%c: i1, %v: f32, %i: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, specific_lane %i : f32
  %r = scf.if %c -> f32 {
    scf.yield %inner : f32
  } else {
    scf.yield %v : f32
  }
  return %r : f32
}
