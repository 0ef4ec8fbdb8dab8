// EXPECT: proved
// WHY: At a = 0 the fma form returns x, if y - x is finite and x is not zero.
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %span = llvm.fsub %y, %x : !T
  %span_finite = math.isfinite %span : !T
  llvm.intr.assume %span_finite : i1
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
