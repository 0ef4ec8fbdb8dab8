// RUN: mlir-opt %s --test-loop-unrolling=unroll-factor=3

// EXPECT: refuted
// WHY: With seed = 1 four doublings give 16, but the bound 4 is read as -4, no remainder loop is
// WHY: split off, and six doublings give 64.
func.func @unsigned_bound(%seed: i32) -> i32 {
  %lo = arith.constant 0 : i3
  %hi = arith.constant 4 : i3
  %by = arith.constant 1 : i3
  %r = scf.for unsigned %i = %lo to %hi step %by iter_args(%acc = %seed) -> i32 : i3 {
    %next = arith.addi %acc, %acc : i32
    scf.yield %next : i32
  }
  return %r : i32
}
