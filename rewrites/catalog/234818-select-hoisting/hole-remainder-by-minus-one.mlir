// EXPECT: refuted
// WHY: Sharing the divisor is not enough. remsi by -1 counts as pure, and a poison M makes its
// WHY: dividend poison, which may be INT_MIN.
// FORALL: any.op in ops(elementwise, pure, arity=2, dialect=arith)

func.func @src(%m: i1, %a: i32, %b: i32) -> i32 {
  %k = arith.constant -1 : i32
  %l = "any.op"(%a, %k) : (i32, i32) -> i32
  %r = "any.op"(%b, %k) : (i32, i32) -> i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32, %b: i32) -> i32 {
  %k = arith.constant -1 : i32
  %s0 = arith.select %m, %a, %b : i32
  %out = "any.op"(%s0, %k) : (i32, i32) -> i32
  return %out : i32
}
