// RUN: mlir-opt %s --arith-expand="include-f8e8m0 include-f4e2m1" --split-input-file

// EXPECT: refuted
// WHY: With x = 0.0 the maximum of 0.0 and -0.0 is 0.0, but the expansion gives -0.0.
func.func @maximum_of_zeros(%x: f32) -> f32 {
  %k = arith.constant -0.0 : f32
  %r = arith.maximumf %x, %k : f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: The scale with bits 0 is 2^-127, but the expansion gives 0.0.
func.func @smallest_scale(%x: f8E8M0FNU) -> f32 {
  %r = arith.extf %x : f8E8M0FNU to f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: 5.0 rounds to 4.0 and -0.25 to -0.0, but the expansion gives 6.0 and 0.0.
func.func @ties_and_zeros(%x: f32) -> f4E2M1FN {
  %r = arith.truncf %x : f32 to f4E2M1FN
  return %r : f4E2M1FN
}
