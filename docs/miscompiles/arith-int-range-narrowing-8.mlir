// RUN: mlir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @narrowed_comparison(%x: i16) -> i1 {
  %m = arith.constant 255 : i16
  %k = arith.constant 10 : i16
  %v = arith.andi %x, %m : i16
  %r = arith.cmpi slt, %v, %k : i16
  return %r : i1
}
