// EXPECT: proved
// WHY: Step 2: without poison, the two sides agree where M is true and where it is false, for any
// WHY: F.
// FORALL: !M in i1, vector<4xi1>
!M = i1
!T = vector<4xi32>

func.func @src(%m: !M {llvm.noundef}, %a0: !T {llvm.noundef}, %a1: !T {llvm.noundef},
               %b0: !T {llvm.noundef}, %b1: !T {llvm.noundef}) -> !T {
  %l = "refine.function"(%a0, %a1) {name = "F"} : (!T, !T) -> !T
  %r = "refine.function"(%b0, %b1) {name = "F"} : (!T, !T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M {llvm.noundef}, %a0: !T {llvm.noundef}, %a1: !T {llvm.noundef},
               %b0: !T {llvm.noundef}, %b1: !T {llvm.noundef}) -> !T {
  %s0 = arith.select %m, %a0, %b0 : !M, !T
  %s1 = arith.select %m, %a1, %b1 : !M, !T
  %out = "refine.function"(%s0, %s1) {name = "F"} : (!T, !T) -> !T
  return %out : !T
}
