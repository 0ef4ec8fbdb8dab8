// EXPECT: refuted
// WHY: If omod scales before rounding, it rescues a result that the source has already flushed.

func.func @src(%t: f32) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["scale-first"]} {
  %v = "gcn.trans_result"(%t) : (f32) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: f32) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = ["scale-first"]} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (f32) -> bf16
  return %r : bf16
}
