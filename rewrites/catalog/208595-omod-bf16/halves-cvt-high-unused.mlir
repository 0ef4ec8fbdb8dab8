// EXPECT: proved
// WHY: The whole register may be replaced if the second operand of cvt_pk is undefined, as it is
// WHY: for a scalar multiply.

func.func @src(%t: bf16, %left: vector<2xbf16>) -> vector<2xbf16>
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %other = ub.poison : f32
  %one = arith.constant 1.0 : f32
  %sum = "gcn.v_fma_mix_f32_bf16"(%v, %one, %v) : (bf16, f32, bf16) -> f32
  %pair = "gcn.v_cvt_pk_bf16_f32"(%sum, %other) {fastmath = #arith.fastmath<nsz>}
      : (f32, f32) -> vector<2xbf16>
  return %pair : vector<2xbf16>
}

func.func @tgt(%t: bf16, %left: vector<2xbf16>) -> vector<2xbf16>
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %r = "gcn.trans_result"(%t) {omod = "mul:2"} : (bf16) -> bf16
  %pair = vector.insert %r, %left[0] : bf16 into vector<2xbf16>
  return %pair : vector<2xbf16>
}
