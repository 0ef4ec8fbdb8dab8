// EXPECT: proved
// WHY: At a = 1 the fma form does return y where y - x is exact, as for f16 with x and y in [1, 2].
!T = f16

func.func @src(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %one = llvm.mlir.constant(1.0 : !T) : !T
  %two = llvm.mlir.constant(2.0 : !T) : !T
  %x_from = arith.cmpf oge, %x, %one : !T
  %x_to = arith.cmpf ole, %x, %two : !T
  llvm.intr.assume %x_from : i1
  llvm.intr.assume %x_to : i1
  %y_from = arith.cmpf oge, %y, %one : !T
  %y_to = arith.cmpf ole, %y, %two : !T
  llvm.intr.assume %y_from : i1
  llvm.intr.assume %y_to : i1
  return %y : !T
}

func.func @tgt(%x: !T {llvm.noundef}, %y: !T {llvm.noundef}) -> !T {
  %a = llvm.mlir.constant(1.0 : !T) : !T
  %span = llvm.fsub %y, %x : !T
  %r = llvm.intr.fma(%a, %span, %x) : (!T, !T, !T) -> !T
  return %r : !T
}
