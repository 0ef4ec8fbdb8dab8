// RUN: mlir-opt %s --test-scf-uplift-while-to-for

// EXPECT: refuted
// WHY: With n = 0 and a step of 0 the while loop ends at once, but the for loop needs a positive
// WHY: step.
func.func @step_not_positive(%n: i8, %by: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %r:2 = scf.while (%i = %zero, %sum = %zero) : (i8, i8) -> (i8, i8) {
    %more = arith.cmpi slt, %i, %n : i8
    scf.condition(%more) %i, %sum : i8, i8
  } do {
  ^bb0(%i: i8, %sum: i8):
    %next = arith.addi %i, %by : i8
    %larger = arith.xori %sum, %i : i8
    scf.yield %next, %larger : i8, i8
  }
  return %r#1 : i8
}
