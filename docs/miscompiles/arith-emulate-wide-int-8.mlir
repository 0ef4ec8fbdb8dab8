// RUN: mlir-opt %s --arith-emulate-wide-int=widest-int-supported=8

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @shift_by_zero(%x: i16, %n: i16) -> i16 {
  %r = arith.shli %x, %n : i16
  return %r : i16
}
