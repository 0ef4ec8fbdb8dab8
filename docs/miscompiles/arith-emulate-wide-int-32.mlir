// RUN: mlir-opt %s --arith-emulate-wide-int=widest-int-supported=32 --split-input-file

// EXPECT: refuted
// WHY: With x = 5652703936 the result is 1 ULP off.
func.func @halves_rounded_apart(%x: i64) -> f32 {
  %r = arith.uitofp %x : i64 to f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: 2^32 becomes NaN in this format, so even x = 0.0 gives poison.
func.func @base_overflows(%x: f8E4M3FN) -> i64 {
  %r = arith.fptoui %x : f8E4M3FN to i64
  return %r : i64
}
