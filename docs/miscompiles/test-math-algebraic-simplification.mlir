// RUN: mlir-opt %s --test-math-algebraic-simplification --split-input-file

// EXPECT: refuted
// WHY: With x = 2147483647 the power is 0, but x * x wraps to 1 and its reciprocal is 1.
func.func @negative_ipowi(%x: i32) -> i32 {
  %e = arith.constant -2 : i32
  %r = math.ipowi %x, %e : i32
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: With x = -inf the power is inf, but the root is NaN.
func.func @power_as_root(%x: f32) -> f32 {
  %k = arith.constant 0.5 : f32
  %r = math.powf %x, %k : f32
  return %r : f32
}
