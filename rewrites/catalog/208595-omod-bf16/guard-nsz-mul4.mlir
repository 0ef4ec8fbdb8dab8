// EXPECT: proved
// WHY: mul:4 needs no nsz at this level: the addend +0 of mixlo has already turned -0 into +0.

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero)
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (bf16) -> bf16
  return %r : bf16
}
