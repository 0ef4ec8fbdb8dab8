// RUN: mlir-opt %s --int-range-optimizations --split-input-file

// EXPECT: refuted
// WHY: With n = 10 the counter reaches 8, which is negative as an i4, so the result is true, but
// WHY: the range takes the bounds as signed and the result folds to false.
func.func @unsigned_counter(%n: i4) -> i1 {
  %lo = arith.constant 0 : i4
  %by = arith.constant 2 : i4
  %no = arith.constant false
  %r = scf.for unsigned %i = %lo to %n step %by iter_args(%seen = %no) -> i1 : i4 {
    %neg = arith.cmpi slt, %i, %lo : i4
    %any = arith.ori %seen, %neg : i1
    scf.yield %any : i1
  }
  return %r : i1
}

// -----

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @ceildivsi_of_minimum(%x: i8) -> i8 {
  %low = arith.constant -128 : i8
  %d = arith.constant 16 : i8
  %n = arith.minsi %x, %low : i8
  %r = arith.ceildivsi %n, %d : i8
  return %r : i8
}
