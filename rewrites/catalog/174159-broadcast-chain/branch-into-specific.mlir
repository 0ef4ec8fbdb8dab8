// EXPECT: proved
// WHY: Inside a divergent branch the outer index may name an inactive lane, which only makes the
// WHY: source poison.

func.func @src(%c: i1, %v: f32, %j: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : f32
  %r = scf.if %c -> f32 {
    %outer = gpu.subgroup_broadcast %inner, specific_lane %j : f32
    scf.yield %outer : f32
  } else {
    scf.yield %v : f32
  }
  return %r : f32
}

func.func @tgt(%c: i1, %v: f32, %j: i32) -> f32 {
  %inner = gpu.subgroup_broadcast %v, first_active_lane : f32
  %r = scf.if %c -> f32 {
    scf.yield %inner : f32
  } else {
    scf.yield %v : f32
  }
  return %r : f32
}
