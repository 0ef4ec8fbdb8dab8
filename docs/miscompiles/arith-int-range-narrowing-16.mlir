// RUN: mlir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8,16 --split-input-file

// EXPECT: refuted
// WHY: With x = 0 and y = 255 the maximum is 255, but in i8 that operand is -1.
func.func @narrowed_maximum(%x: i8, %y: i8) -> i32 {
  %a = arith.extui %x : i8 to i32
  %b = arith.extui %y : i8 to i32
  %r = arith.maxsi %a, %b : i32
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: 255 * 255 fits in an i32, but overflows a signed i16.
func.func @narrowed_flag(%x: i8, %y: i8) -> i32 {
  %a = arith.extui %x : i8 to i32
  %b = arith.extui %y : i8 to i32
  %r = arith.muli %a, %b overflow<nsw> : i32
  return %r : i32
}
