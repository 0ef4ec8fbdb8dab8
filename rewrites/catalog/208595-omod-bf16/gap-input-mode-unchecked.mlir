// EXPECT: refuted
// WHY: The guard tests the output mode alone. If the transcendental keeps subnormals and inputs are
// WHY: not flushed, mixlo scales one up where omod gives 0.

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign,ieee", gcn.assume = ["trans-keep"]} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign,ieee", gcn.assume = ["trans-keep"]} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (bf16) -> bf16
  return %r : bf16
}
