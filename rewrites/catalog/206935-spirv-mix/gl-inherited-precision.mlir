// EXPECT: proved
// WHY: Vulkan's inherited precision admits the fma form: x + a * (y - x) is a distributive variant
// WHY: of x * (1 - a) + y * a, and may be contracted.
// READING: vulkan-precision
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.GL.FMix %x : !T, %y : !T, %a : !T -> !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
