// EXPECT: refuted
// WHY: Ignoring op_sel is wrong if it picks the low half of the constant, which is 0.

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %register = arith.constant dense<4.0> : vector<1xf32>
  %halves = vector.bitcast %register : vector<1xf32> to vector<2xbf16>
  %factor = vector.extract %halves[0] : bf16 from vector<2xbf16>
  %zero = arith.constant 0.0 : f32
  %r = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero) {fastmath = #arith.fastmath<nsz>}
      : (bf16, bf16, f32) -> bf16
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (bf16) -> bf16
  return %r : bf16
}
