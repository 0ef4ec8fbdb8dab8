// RUN: mlir-opt %s --math-expand-ops --split-input-file

// EXPECT: refuted
// WHY: With x = 1 there are 23 leading zeros, but the steps 12, 6, 3 and 1 add up to only 22.
func.func @ctlz_of_odd_width(%x: i24) -> i24 {
  %r = math.ctlz %x : i24
  return %r : i24
}

// -----

// EXPECT: refuted
// WHY: With x = 0.0 the power is inf, but the test for -0.0 also holds and gives -inf.
func.func @fpowi_of_zero(%x: f32) -> f32 {
  %e = arith.constant -2 : i32
  %r = math.fpowi %x, %e : f32, i32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @ceil_to_negative_zero(%x: f16) -> f16 {
  %r = math.ceil %x : f16
  return %r : f16
}

// -----

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @power_through_log(%x: f16, %y: f16) -> f16 {
  %r = math.powf %x, %y : f16
  return %r : f16
}

// -----

// EXPECT: refuted
// WHY: 0.49999997 rounds to 0.0, but the expansion gives 1.0.
func.func @round_below_half(%x: f32) -> f32 {
  %r = math.round %x : f32
  return %r : f32
}
