// RUN: mlir-opt %s --scf-for-loop-peeling

// EXPECT: refuted
// WHY: With n = -1 the loop is empty, but the peeled loop runs from -2 to -1.
func.func @peeled_empty_loop(%x: index, %n: index) -> index {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %r = scf.for %i = %zero to %n step %two iter_args(%sum = %x) -> index {
    %next = arith.addi %sum, %two : index
    scf.yield %next : index
  }
  return %r : index
}
