// EXPECT: refuted
// WHY: Inherited precision admits only what is equal over the reals, which x + a * (x - y) is not.
// READING: vulkan-precision
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.GL.FMix %x : !T, %y : !T, %a : !T -> !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %span = llvm.fsub %x, %y : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
