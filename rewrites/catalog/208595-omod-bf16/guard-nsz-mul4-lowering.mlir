// EXPECT: refuted
// WHY: The sign of -0 is lost before the fold, when a multiply without nsz is lowered to mixlo with
// WHY: the addend +0.

func.func @src(%v: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee"} {
  %factor = arith.constant 4.0 : bf16
  %r = arith.mulf %v, %factor : bf16
  return %r : bf16
}

func.func @tgt(%v: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee"} {
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero)
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}
