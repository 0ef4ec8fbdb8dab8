// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))"

// EXPECT: refuted
// WHY: The last value of the counter is 3, but the unrolled loop yields that of its first copy, 2.
func.func @yielded_counter(%start: index) -> index {
  %r = affine.for %i = 0 to 4 iter_args(%last = %start) -> index {
    %unused = arith.addi %last, %last : index
    affine.yield %i : index
  }
  return %r : index
}
