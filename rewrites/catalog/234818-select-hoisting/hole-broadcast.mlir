// EXPECT: refuted
// WHY: A specific_lane broadcast is elementwise and pure, but reads another lane. After the
// WHY: rewrite, that lane's M decides for all.
// FORALL: !M in i1, vector<4xi1>
!M = i1
!T = vector<4xi32>

func.func @src(%m: !M {llvm.noundef}, %a: !T, %b: !T) -> !T {
  %zero = arith.constant 0 : i32
  %l = gpu.subgroup_broadcast %a, specific_lane %zero : !T
  %r = gpu.subgroup_broadcast %b, specific_lane %zero : !T
  %out = arith.select %m, %l, %r : !M, !T
  return %out : !T
}

func.func @tgt(%m: !M {llvm.noundef}, %a: !T, %b: !T) -> !T {
  %zero = arith.constant 0 : i32
  %s0 = arith.select %m, %a, %b : !M, !T
  %out = gpu.subgroup_broadcast %s0, specific_lane %zero : !T
  return %out : !T
}
