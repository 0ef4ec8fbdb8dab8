// EXPECT: refuted
// WHY: Each arm is uniform, but their merge is not. The patch rightly does not look through scf.if.

func.func @src(%c: i1, %v: f32) -> f32 {
  %r = scf.if %c -> f32 {
    %a = gpu.subgroup_broadcast %v, first_active_lane : f32
    scf.yield %a : f32
  } else {
    %b = gpu.subgroup_broadcast %v, first_active_lane : f32
    scf.yield %b : f32
  }
  %outer = gpu.subgroup_broadcast %r, first_active_lane : f32
  return %outer : f32
}

func.func @tgt(%c: i1, %v: f32) -> f32 {
  %r = scf.if %c -> f32 {
    %a = gpu.subgroup_broadcast %v, first_active_lane : f32
    scf.yield %a : f32
  } else {
    %b = gpu.subgroup_broadcast %v, first_active_lane : f32
    scf.yield %b : f32
  }
  return %r : f32
}
