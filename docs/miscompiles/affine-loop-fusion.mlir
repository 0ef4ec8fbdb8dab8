// RUN: mlir-opt %s --affine-loop-fusion=mode=producer

// EXPECT: refuted
// WHY: With a[0] = 1 the copy is 2, but the doubling stays and is also repeated in the consumer: 4.
func.func @producer_in_place(%a: memref<4xi32>) -> i32 {
  %b = memref.alloc() : memref<2xi32>
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xi32>
    %twice = arith.addi %x, %x : i32
    affine.store %twice, %a[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 2 {
    %x = affine.load %a[%i] : memref<4xi32>
    affine.store %x, %b[%i] : memref<2xi32>
  }
  %r = affine.load %b[0] : memref<2xi32>
  return %r : i32
}
