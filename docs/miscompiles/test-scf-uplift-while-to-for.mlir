// RUN: mlir-opt %s --test-scf-uplift-while-to-for --split-input-file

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

// -----

// EXPECT: refuted
// WHY: With n = 1 the loop ends with its counter at 1, but the result is the last trip's, 0.
func.func @final_counter(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.while (%i = %c0) : (index) -> index {
    %go = arith.cmpi slt, %i, %n : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  return %r : index
}
