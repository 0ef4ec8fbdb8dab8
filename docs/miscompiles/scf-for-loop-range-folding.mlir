// RUN: mlir-opt %s --scf-for-loop-range-folding --split-input-file

// EXPECT: refuted
// WHY: With seed = 20 the loop adds 0, -2, -4 and -6 and gives 8, but the folded loop has the
// WHY: step -2 and never runs.
func.func @negative_factor(%seed: i32) -> i32 {
  %lo = arith.constant 0 : i32
  %hi = arith.constant 4 : i32
  %by = arith.constant 1 : i32
  %k = arith.constant -2 : i32
  %r = scf.for %i = %lo to %hi step %by iter_args(%acc = %seed) -> i32 : i32 {
    %v = arith.muli %i, %k : i32
    %next = arith.addi %acc, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: With seed = 0 the four wrapping sums give 2, but the folded upper bound wraps below the
// WHY: lower one, so the loop is empty and gives 0.
func.func @wrapping_bound(%seed: i32) -> i32 {
  %lo = arith.constant 0 : i32
  %hi = arith.constant 4 : i32
  %by = arith.constant 1 : i32
  %k = arith.constant 2147483647 : i32
  %r = scf.for %i = %lo to %hi step %by iter_args(%acc = %seed) -> i32 : i32 {
    %v = arith.addi %i, %k : i32
    %next = arith.addi %acc, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}
