// EXPECT: proved
// WHY: The case from the review: cos(x) * 2.0.

func.func @src(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.v_cos_bf16"(%x) : (bf16) -> bf16
  %other = ub.poison : f32
  %one = arith.constant 1.0 : f32
  %sum = "gcn.v_fma_mix_f32_bf16"(%v, %one, %v) : (bf16, f32, bf16) -> f32
  %pair = "gcn.v_cvt_pk_bf16_f32"(%sum, %other) {fastmath = #arith.fastmath<nsz>}
      : (f32, f32) -> vector<2xbf16>
  %r = vector.extract %pair[0] : bf16 from vector<2xbf16>
  return %r : bf16
}

func.func @tgt(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.v_cos_bf16"(%x) {omod = "mul:2"} : (bf16) -> bf16
  return %r : bf16
}
