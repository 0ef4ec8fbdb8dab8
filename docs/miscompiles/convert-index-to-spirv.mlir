// RUN: mlir-opt %s --convert-index-to-spirv

// EXPECT: refuted
// WHY: With x = 5 the quotient is 1, but the select takes the arm for operands of unlike sign and
// WHY: gives 0.
func.func @floordivs(%x: index) -> index {
  %d = index.constant 4
  %r = index.floordivs %x, %d
  return %r : index
}
