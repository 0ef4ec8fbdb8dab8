// RUN: mlir-opt %s --spirv-canonicalize-gl

// EXPECT: refuted
// WHY: With x = 0 the selects give 9, but GL.SClamp with a minimum of 20 and a maximum of 9 is
// WHY: undefined.
func.func @crossed_clamp(%x: i32) -> i32 {
  %lo = spirv.Constant 20 : i32
  %hi = spirv.Constant 9 : i32
  %above = spirv.SLessThan %lo, %x : i32
  %m = spirv.Select %above, %x, %lo : i1, i32
  %below = spirv.SLessThan %m, %hi : i32
  %r = spirv.Select %below, %m, %hi : i1, i32
  return %r : i32
}
