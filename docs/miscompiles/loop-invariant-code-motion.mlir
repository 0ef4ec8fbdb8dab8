// RUN: mlir-opt %s --loop-invariant-code-motion --split-input-file

// EXPECT: refuted
// WHY: With n = 0, a = 1 and b = 0 the loop is empty and gives 1, but the hoisted floordivsi
// WHY: divides by zero.
func.func @hoisted_floordivsi(%n: index, %a: i32, %b: i32) -> i32 {
  %lo = arith.constant 0 : index
  %by = arith.constant 1 : index
  %r = scf.for %i = %lo to %n step %by iter_args(%acc = %a) -> i32 {
    %m = arith.floordivsi %a, %b : i32
    %s = arith.xori %acc, %m : i32
    scf.yield %s : i32
  }
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: With n = 0, a = 1 and b = 0 the loop is empty and gives 1, but the hoisted remainder
// WHY: divides by zero.
func.func @hoisted_remainder(%n: index, %a: i32, %b: i32) -> i32 {
  %lo = arith.constant 0 : index
  %by = arith.constant 1 : index
  %r = scf.for %i = %lo to %n step %by iter_args(%acc = %a) -> i32 {
    %m = arith.remui %a, %b : i32
    %s = arith.xori %acc, %m : i32
    scf.yield %s : i32
  }
  return %r : i32
}
