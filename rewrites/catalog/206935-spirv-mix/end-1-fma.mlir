// EXPECT: refuted
// WHY: At a = 1 the fma form misses y even if nothing overflows, because y - x is rounded.
// FORALL: !T in f32, f16, f64
!T = f32

func.func @src(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %span = llvm.fsub %y, %x : !T
  %span_finite = math.isfinite %span : !T
  llvm.intr.assume %span_finite : i1
  %zero = llvm.mlir.constant(0.0 : !T) : !T
  %nonzero = arith.cmpf one, %y, %zero : !T
  llvm.intr.assume %nonzero : i1
  return %y : !T
}

func.func @tgt(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %a = llvm.mlir.constant(1.0 : !T) : !T
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
