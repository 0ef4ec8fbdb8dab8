// EXPECT: proved
// WHY: Under the older nsz, which frees the sign of a zero result, div:2 may underflow to +0.
// READING: nsz-result

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["flush-early", "positive-underflow"]} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 0.5 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["flush-early", "positive-underflow"]} {
  %r = "gcn.trans_result"(%t) {omod = "div:2"} : (bf16) -> bf16
  return %r : bf16
}
