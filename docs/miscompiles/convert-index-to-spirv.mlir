// RUN: mlir-opt %s --convert-index-to-spirv --split-input-file

// EXPECT: refuted
// WHY: With x = 5 the quotient is 1, but the select takes the arm for operands of unlike sign and
// WHY: gives 0.
func.func @floordivs(%x: index) -> index {
  %d = index.constant 4
  %r = index.floordivs %x, %d
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: -2^31 divided by 2 is -2^30, but the lowering gives 2^30.
func.func @ceildivs(%x: index) -> index {
  %two = index.constant 2
  %r = index.ceildivs %x, %two
  return %r : index
}
