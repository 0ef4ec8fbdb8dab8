// EXPECT: proved
// WHY: A separate multiply and add is a right lowering of CL.mix as well.
// FORALL: !T in f32, f16, f64, vector<4xf32>, vector<4xf16>, vector<4xf64>
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.CL.mix %x, %y, %a : !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %span = llvm.fsub %y, %x : !T
  %step = llvm.fmul %span, %a : !T
  %r = llvm.fadd %x, %step : !T
  return %r : !T
}
