// EXPECT: refuted
// WHY: The fold may not speak for the high half of mixlo, which is what the destination held
// WHY: before.

func.func @src(%t: bf16, %before: vector<2xbf16>) -> vector<2xbf16>
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %factor = arith.constant 4.0 : f32
  %zero = arith.constant 0.0 : f32
  %pair = "gcn.v_fma_mixlo_bf16"(%v, %factor, %zero, %before) {fastmath = #arith.fastmath<nsz>}
      : (bf16, f32, f32, vector<2xbf16>) -> vector<2xbf16>
  return %pair : vector<2xbf16>
}

func.func @tgt(%t: bf16, %before: vector<2xbf16>) -> vector<2xbf16>
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.trans_result"(%t) {omod = "mul:4"} : (bf16) -> bf16
  %pair = vector.broadcast %r : bf16 to vector<2xbf16>
  return %pair : vector<2xbf16>
}
