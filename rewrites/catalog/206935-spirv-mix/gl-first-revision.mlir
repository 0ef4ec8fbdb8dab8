// EXPECT: refuted
// WHY: The first revision lowers GL.FMix to fma(a, y - x, x), which is not bit-exact with x * (1 -
// WHY: a) + y * a, contracted or not.
// FORALL: !T in f32, f16, f64, vector<4xf32>, vector<4xf16>, vector<4xf64>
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
