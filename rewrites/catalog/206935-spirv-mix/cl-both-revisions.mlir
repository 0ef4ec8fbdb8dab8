// EXPECT: proved
// WHY: Both revisions lower CL.mix to fma(a, y - x, x): its own formula, with the contraction that
// WHY: OpenCL allows.
// FORALL: !T in f32, f16, f64, vector<4xf32>, vector<4xf16>, vector<4xf64>
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.CL.mix %x, %y, %a : !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
