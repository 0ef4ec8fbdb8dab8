// RUN: mlir-opt %s --convert-math-to-funcs=convert-ctlz

// EXPECT: refuted
// WHY: With x = 127 the sum is poison, and so is the count, but the new function branches on it.
func.func @branch_on_operand(%x: i8) -> i8 {
  %sum = arith.addi %x, %x overflow<nsw> : i8
  %r = math.ctlz %sum : i8
  return %r : i8
}
