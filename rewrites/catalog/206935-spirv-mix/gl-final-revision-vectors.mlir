// EXPECT: proved
// WHY: The literal formula holds for vectors too.
// FORALL: !T in vector<4xf32>, vector<4xf16>, vector<4xf64>
!T = vector<4xf32>

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %r = spirv.GL.FMix %x : !T, %y : !T, %a : !T -> !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %one = llvm.mlir.constant(dense<1.0> : !T) : !T
  %rest = llvm.fsub %one, %a : !T
  %from_x = llvm.fmul %x, %rest : !T
  %from_y = llvm.fmul %y, %a : !T
  %r = llvm.fadd %from_x, %from_y : !T
  return %r : !T
}
