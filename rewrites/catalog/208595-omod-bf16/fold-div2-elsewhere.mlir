// EXPECT: proved
// WHY: At every magnitude but 0x00ff, mixlo(v, 0.5, 0) is div:2.

func.func @src(%t: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "preserve-sign"} {
  %size = math.absf %t : bf16
  %edge = arith.constant 0x00FF : bf16
  %elsewhere = arith.cmpf une, %size, %edge : bf16
  llvm.intr.assume %elsewhere : i1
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
