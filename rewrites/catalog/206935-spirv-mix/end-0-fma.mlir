// EXPECT: refuted
// WHY: At a = 0 the fma form does not return every finite, nonzero x: y - x can overflow, and 0 *
// WHY: inf is NaN.
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %x_finite = math.isfinite %x : !T
  llvm.intr.assume %x_finite : i1
  %y_finite = math.isfinite %y : !T
  llvm.intr.assume %y_finite : i1
  %zero = llvm.mlir.constant(0.0 : !T) : !T
  %nonzero = arith.cmpf one, %x, %zero : !T
  llvm.intr.assume %nonzero : i1
  return %x : !T
}

func.func @tgt(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %a = llvm.mlir.constant(0.0 : !T) : !T
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
