// RUN: mlir-opt %s --convert-vector-to-llvm --split-input-file

// EXPECT: refuted
// WHY: With n = 4294967297 the mask is all true, but the bound is cut to 32 bits and only lane 0
// WHY: is set.
func.func @wide_mask_bound(%n: i64) -> vector<4xi1> {
  %b = arith.index_cast %n : i64 to index
  %r = vector.create_mask %b : vector<4xi1>
  return %r : vector<4xi1>
}

// -----

// EXPECT: refuted
// WHY: With v all -2.0 the maximum is -2.0, but the masked-off lane is padded with -1.4e-45,
// WHY: which is returned.
func.func @masked_maximum(%v: vector<4xf32>) -> f32 {
  %m = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %r = vector.mask %m { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: With v all inf and the mask [1, 0, 1, 1] the minimum is inf, but the padding 3.4e38 is
// WHY: returned.
func.func @masked_minimum(%v: vector<4xf32>, %m: vector<4xi1>) -> f32 {
  %r = vector.mask %m { vector.reduction <minimumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: The op promises one rounding, and fmuladd may round the product too.
func.func @unfused_fma(%a: vector<1xf16>, %b: vector<1xf16>, %c: vector<1xf16>) -> vector<1xf16> {
  %r = vector.fma %a, %b, %c : vector<1xf16>
  return %r : vector<1xf16>
}
