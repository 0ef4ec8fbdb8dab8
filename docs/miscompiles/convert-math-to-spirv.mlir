// RUN: mlir-opt %s --convert-math-to-spirv --split-input-file

// EXPECT: refuted
// WHY: With x = -1.0 the root is NaN, but that of spirv.GL.Sqrt is undefined.
func.func @outside_the_domain(%x: f32) -> f32 {
  %r = math.sqrt %x : f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: 0.0 to the power 0.0 is 1.0, but spirv.GL.Pow leaves it undefined.
func.func @zero_to_the_zero(%x: f32, %y: f32) -> f32 {
  %r = math.powf %x, %y : f32
  return %r : f32
}
