// EXPECT: refuted
// WHY: Under the guards, mixlo(v, 0.5, 0) is not div:2 at one magnitude. Half of 0x00ff rounds up
// WHY: to the least normal number, where omod gives zero.

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 0.5 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.trans_result"(%t) {omod = "div:2"} : (bf16) -> bf16
  return %r : bf16
}
