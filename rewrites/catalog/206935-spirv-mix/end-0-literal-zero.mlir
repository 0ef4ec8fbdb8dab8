// EXPECT: refuted
// WHY: At a = 0 the literal form can lose the sign of x = -0.
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %x_finite = math.isfinite %x : !T
  llvm.intr.assume %x_finite : i1
  %y_finite = math.isfinite %y : !T
  llvm.intr.assume %y_finite : i1
  return %x : !T
}

func.func @tgt(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %a = llvm.mlir.constant(0.0 : !T) : !T
  %one = llvm.mlir.constant(1.0 : !T) : !T
  %rest = llvm.fsub %one, %a : !T
  %from_x = llvm.fmul %x, %rest : !T
  %from_y = llvm.fmul %y, %a : !T
  %r = llvm.fadd %from_x, %from_y : !T
  return %r : !T
}
