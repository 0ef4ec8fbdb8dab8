// EXPECT: refuted
// WHY: The distance has no small bound: mixing 1e8 and 1 at a = 1 gives 1, but the fma form gives
// WHY: 0.

func.func @src() -> f32 {
  %x = llvm.mlir.constant(1.0e8 : f32) : f32
  %y = llvm.mlir.constant(1.0 : f32) : f32
  %a = llvm.mlir.constant(1.0 : f32) : f32
  %r = spirv.GL.FMix %x : f32, %y : f32, %a : f32 -> f32
  return %r : f32
}

func.func @tgt() -> f32 {
  %x = llvm.mlir.constant(1.0e8 : f32) : f32
  %y = llvm.mlir.constant(1.0 : f32) : f32
  %a = llvm.mlir.constant(1.0 : f32) : f32
  %span = llvm.fsub %y, %x : f32
  %r = llvm.intr.fma(%a, %span, %x) : (f32, f32, f32) -> f32
  return %r : f32
}
