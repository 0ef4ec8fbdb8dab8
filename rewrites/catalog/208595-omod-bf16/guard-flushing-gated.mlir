// EXPECT: refuted
// WHY: Where the modes gate omod, it is ignored without the flushing mode, and the factor is lost.

func.func @src(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee", gcn.assume = ["omod-gated"]} {
  %v = "gcn.v_exp_bf16"(%x) : (bf16) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee", gcn.assume = ["omod-gated"]} {
  %r = "gcn.v_exp_bf16"(%x) {omod = "mul:4"} : (bf16) -> bf16
  return %r : bf16
}
