// EXPECT: proved
// WHY: mul:2 survives each of these other readings, taken one at a time.
// FORALL: #other in "omod-gated", "flush-early", "trans-keep", "mix-keep", "cvt-keep"
#other = "omod-gated"

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = [#other]} {
  %v = "gcn.trans_result"(%t) : (bf16) -> bf16
  %other = ub.poison : f32
  %one = arith.constant 1.0 : f32
  %sum = "gcn.v_fma_mix_f32_bf16"(%v, %one, %v) : (bf16, f32, bf16) -> f32
  %pair = "gcn.v_cvt_pk_bf16_f32"(%sum, %other) {fastmath = #arith.fastmath<nsz>}
      : (f32, f32) -> vector<2xbf16>
  %r = vector.extract %pair[0] : bf16 from vector<2xbf16>
  return %r : bf16
}

func.func @tgt(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign", gcn.assume = [#other]} {
  %r = "gcn.trans_result"(%t) {omod = "mul:2"} : (bf16) -> bf16
  return %r : bf16
}
