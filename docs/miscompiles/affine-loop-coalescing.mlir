// RUN: mlir-opt %s --affine-loop-coalescing

// EXPECT: refuted
// WHY: With seed = 1 both loops are empty and give 1, but the merged loop runs (-2) * (-3) times
// WHY: and gives 7.
func.func @negative_trip_counts(%seed: i32) -> i32 {
  %lo = arith.constant 0 : i32
  %by = arith.constant 1 : i32
  %rows = arith.constant -2 : i32
  %cols = arith.constant -3 : i32
  %r = scf.for %i = %lo to %rows step %by iter_args(%row = %seed) -> i32 : i32 {
    %t = scf.for %j = %lo to %cols step %by iter_args(%cell = %row) -> i32 : i32 {
      %next = arith.addi %cell, %seed : i32
      scf.yield %next : i32
    }
    scf.yield %t : i32
  }
  return %r : i32
}
