// EXPECT: proved
// WHY: mul:4 survives each of these other readings, taken one at a time.
// FORALL: #other in "omod-gated", "flush-early", "trans-keep", "mix-keep"
#other = "omod-gated"

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = [#other]} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = [#other]} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (bf16) -> bf16
  return %r : bf16
}
