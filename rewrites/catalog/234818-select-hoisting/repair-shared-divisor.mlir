// EXPECT: proved
// WHY: A side condition that the pattern can test: both arms share the divisor, and it is neither 0
// WHY: nor -1.
// FORALL: arith.divui in arith.divui, arith.divsi, arith.ceildivui, arith.ceildivsi, arith.floordivsi, arith.remui, arith.remsi

func.func @src(%m: i1, %a: i32, %k: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %minus_one = arith.constant -1 : i32
  %not_zero = arith.cmpi ne, %k, %zero : i32
  %not_minus_one = arith.cmpi ne, %k, %minus_one : i32
  llvm.intr.assume %not_zero : i1
  llvm.intr.assume %not_minus_one : i1
  %l = arith.divui %a, %k : i32
  %r = arith.divui %b, %k : i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32, %k: i32, %b: i32) -> i32 {
  %s0 = arith.select %m, %a, %b : i32
  %out = arith.divui %s0, %k : i32
  return %out : i32
}
