// EXPECT: refuted
// WHY: The two right lowerings of CL.mix differ from each other, even with x, y and a all in [0,
// WHY: 1].
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T, %y: !T, %a: !T) -> !T {
  %zero = llvm.mlir.constant(0.0 : !T) : !T
  %one = llvm.mlir.constant(1.0 : !T) : !T
  %x_from = arith.cmpf oge, %x, %zero : !T
  %x_to = arith.cmpf ole, %x, %one : !T
  llvm.intr.assume %x_from : i1
  llvm.intr.assume %x_to : i1
  %y_from = arith.cmpf oge, %y, %zero : !T
  %y_to = arith.cmpf ole, %y, %one : !T
  llvm.intr.assume %y_from : i1
  llvm.intr.assume %y_to : i1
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
