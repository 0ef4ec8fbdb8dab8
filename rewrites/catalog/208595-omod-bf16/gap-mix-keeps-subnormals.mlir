// EXPECT: refuted
// WHY: The guard tests the f32 mode alone. If mixlo follows the f16 mode or none, it keeps a
// WHY: subnormal half that div:2 flushes.
// FORALL: #mix in "mix-f16", "mix-keep"
#mix = "mix-f16"

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["flush-early", #mix]} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 0.5 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["flush-early", #mix]} {
  %r = "gcn.trans_result"(%t) {omod = "div:2"} : (bf16) -> bf16
  return %r : bf16
}
