// EXPECT: refuted
// WHY: The formula of GL.FMix is not bit-exact for CL.mix, so one pattern cannot serve both ops.
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.CL.mix %x, %y, %a : !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %one = llvm.mlir.constant(1.0 : !T) : !T
  %rest = llvm.fsub %one, %a : !T
  %from_x = llvm.fmul %x, %rest : !T
  %from_y = llvm.fmul %y, %a : !T
  %r = llvm.fadd %from_x, %from_y : !T
  return %r : !T
}
