// RUN: mlir-opt %s --test-scalar-vector-transfer-lowering --split-input-file

// EXPECT: refuted
// WHY: With i = 4 the write does nothing, but the store is UB.
func.func @write_past_the_end(%m: memref<4xi32>, %i: index, %v: vector<1xi32>) {
  vector.transfer_write %v, %m[%i] : vector<1xi32>, memref<4xi32>
  return
}

// -----

// EXPECT: refuted
// WHY: With i = 4 the extract gives poison, but the load is UB.
func.func @element_past_the_read(%m: memref<4xi32>, %i: index) -> i32 {
  %zero = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %m[%zero], %pad {in_bounds = [true]} : memref<4xi32>, vector<4xi32>
  %r = vector.extract %v[%i] : i32 from vector<4xi32>
  return %r : i32
}
