// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))"

// EXPECT: refuted
// WHY: With start = 1 and x = 0 the sum is 1, but each of the two partial sums begins at 1.
func.func @initial_value_twice(%start: i32, %x: i32) -> i32 {
  %r = affine.for %i = 0 to 4 iter_args(%sum = %start) -> i32 {
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32
  }
  return %r : i32
}
