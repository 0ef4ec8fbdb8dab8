// RUN: mlir-opt %s --affine-data-copy-generate="generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops"

// EXPECT: refuted
// WHY: The loop reads elements 1 to 7, but the copy takes 1 to 8 into a buffer of 7.
func.func @copy_past_last_step(%m: memref<8xi8>) {
  affine.for %i = 0 to 8 step 2 {
    affine.for %j = 0 to 8 step 2 {
      %x = affine.load %m[%i + 1] : memref<8xi8>
      affine.store %x, %m[%j + 1] : memref<8xi8>
    }
  }
  return
}
