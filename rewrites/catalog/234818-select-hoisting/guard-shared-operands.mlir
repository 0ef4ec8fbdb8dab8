// EXPECT: proved
// WHY: An operand that both arms share needs no select, and a repeated pair needs only one. This
// WHY: holds for tensors of any size.
// FORALL: !M in i1, tensor<?xi1>
!M = i1
!T = tensor<?xf32>

func.func @src(%m: !M, %a: !T, %k: !T, %b: !T) -> !T {
  %l = "refine.function"(%a, %a, %k) {name = "F"} : (!T, !T, !T) -> !T
  %r = "refine.function"(%b, %b, %k) {name = "F"} : (!T, !T, !T) -> !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M, %a: !T, %k: !T, %b: !T) -> !T {
  %s0 = arith.select %m, %a, %b : !M, !T
  %out = "refine.function"(%s0, %s0, %k) {name = "F"} : (!T, !T, !T) -> !T
  return %out : !T
}
