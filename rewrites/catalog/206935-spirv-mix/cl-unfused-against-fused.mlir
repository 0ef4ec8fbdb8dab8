// EXPECT: refuted
// WHY: The two right lowerings of CL.mix differ from each other, with a in [0, 1].
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %zero = llvm.mlir.constant(0.0 : !T) : !T
  %one = llvm.mlir.constant(1.0 : !T) : !T
  %a_from = arith.cmpf oge, %a, %zero : !T
  %a_to = arith.cmpf ole, %a, %one : !T
  llvm.intr.assume %a_from : i1
  llvm.intr.assume %a_to : i1
  %span = llvm.fsub %y, %x : !T
  %step = llvm.fmul %span, %a : !T
  %r = llvm.fadd %x, %step : !T
  return %r : !T
}

func.func @tgt(%x: !T, %y: !T, %a: !T) -> !T {
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
