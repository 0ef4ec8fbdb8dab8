// RUN: mlir-opt %s --convert-arith-to-spirv --split-input-file

// EXPECT: refuted
// WHY: With x = -2147483648 the remainder is -2, but x equals its own absolute value, so the
// WHY: lowering gives 2.
func.func @remsi_of_minimum(%x: i32) -> i32 {
  %d = arith.constant 3 : i32
  %r = arith.remsi %x, %d : i32
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @index_cast_of_i1(%b: i1) -> index {
  %r = arith.index_cast %b : i1 to index
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: The minimum of 0.0 and -0.0 is -0.0, but GL.FMin may give 0.0.
func.func @minimum_of_zeros(%x: f32) -> f32 {
  %k = arith.constant -0.0 : f32
  %r = arith.minimumf %x, %k : f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: With y = 0.0 the remainder is NaN, but that of spirv.FRem is undefined.
func.func @remainder_by_zero(%x: f32, %y: f32) -> f32 {
  %r = arith.remf %x, %y : f32
  return %r : f32
}
