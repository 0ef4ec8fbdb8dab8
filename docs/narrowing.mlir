// RUN: mlir-opt %s --canonicalize | FileCheck %s
func.func @narrow(%x: i16) -> bf16 {
  %wide = arith.sitofp %x : i16 to f32
  %r = arith.truncf %wide : f32 to bf16
  return %r : bf16
}
