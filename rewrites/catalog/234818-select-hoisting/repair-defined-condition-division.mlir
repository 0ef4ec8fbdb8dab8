// EXPECT: proved
// WHY: A vector condition with no poison element repairs every division, whatever the divisors.
// FORALL: arith.divui in arith.divui, arith.divsi, arith.ceildivui, arith.ceildivsi, arith.floordivsi, arith.remui, arith.remsi
!T = vector<4xi32>

func.func @src(%m: vector<4xi1> {llvm.noundef}, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %l = arith.divui %a0, %a1 : !T
  %r = arith.divui %b0, %b1 : !T
  %out = arith.select %m, %l, %r : vector<4xi1>, !T
  return %out : !T
}

func.func @tgt(%m: vector<4xi1> {llvm.noundef}, %a0: !T, %a1: !T, %b0: !T, %b1: !T) -> !T {
  %s0 = arith.select %m, %a0, %b0 : vector<4xi1>, !T
  %s1 = arith.select %m, %a1, %b1 : vector<4xi1>, !T
  %out = arith.divui %s0, %s1 : !T
  return %out : !T
}
