// RUN: mlir-opt %s --convert-index-to-llvm --split-input-file

// EXPECT: refuted
// WHY: -2^63 divided by 2 is -2^62, but the lowering gives 2^62.
func.func @negated_minimum(%x: index) -> index {
  %two = index.constant 2
  %r = index.ceildivs %x, %two
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: With x = 1 - 2^63 and y = -1 the quotient fits, but the other arm divides INT_MIN by -1.
func.func @unselected_division(%x: index, %y: index) -> index {
  %r = index.floordivs %x, %y
  return %r : index
}
