func.func @src(%x: f32, %y: f32, %a: f32) -> f32 {
  %mix = spirv.GL.FMix %x : f32, %y : f32, %a : f32 -> f32
  return %mix : f32
}
func.func @tgt(%x: f32, %y: f32, %a: f32) -> f32 {
  %span = llvm.fsub %y, %x : f32
  %mix = llvm.intr.fma(%a, %span, %x) : (f32, f32, f32) -> f32
  return %mix : f32
}
