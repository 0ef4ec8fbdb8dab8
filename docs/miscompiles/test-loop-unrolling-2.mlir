// RUN: mlir-opt %s --test-loop-unrolling=unroll-factor=2 --split-input-file

// EXPECT: refuted
// WHY: With seed = 1 and hi = -3 the loop is empty and gives 1, but the trip count comes from an
// WHY: unsigned division, so the remainder loop starts at -4, runs once and gives 2.
func.func @remainder_of_empty_loop(%seed: i32, %is_negative: i1) -> i32 {
  %lo = arith.constant 0 : i32
  %by = arith.constant 3 : i32
  %below = arith.constant -3 : i32
  %hi = arith.select %is_negative, %below, %lo : i32
  %r = scf.for %i = %lo to %hi step %by iter_args(%acc = %seed) -> i32 : i32 {
    %next = arith.addi %acc, %acc : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: With a step of 100 the unrolled loop has the step -56.
func.func @step_overflows(%x: i8, %by: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r = scf.for %i = %zero to %one step %by iter_args(%sum = %x) -> i8 : i8 {
    %next = arith.addi %sum, %one : i8
    scf.yield %next : i8
  }
  return %r : i8
}
