// RUN: mlir-opt %s --canonicalize | FileCheck %s
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse))' | FileCheck %s

func.func private @twice(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @halve(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %r = arith.divsi %x, %two : i8
  return %r : i8
}
func.func @calls(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %same = arith.addi %x, %zero : i8
  %r = call @twice(%same) : (i8) -> i8
  return %r : i8
}
