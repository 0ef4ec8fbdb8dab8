// EXPECT: refuted
// WHY: The version that merged folds v_pk_mul_bf16, written here as arith.mulf, in any denormal
// WHY: mode. That multiply keeps the subnormals that omod flushes.

func.func @src(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee"} {
  %v = "gcn.v_rcp_bf16"(%x) : (bf16) -> bf16
  %factor = arith.constant 2.0 : bf16
  %r = arith.mulf %v, %factor fastmath<nsz> : bf16
  return %r : bf16
}

func.func @tgt(%x: bf16) -> bf16
    attributes {gcn.ieee = false, gcn.denormals = "ieee"} {
  %r = "gcn.v_rcp_bf16"(%x) {omod = "mul:2"} : (bf16) -> bf16
  return %r : bf16
}
