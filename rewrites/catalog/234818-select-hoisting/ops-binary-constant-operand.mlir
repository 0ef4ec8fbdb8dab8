// EXPECT: refuted
// WHY: Constant second operands admit more ops. Exactly the divisions and the broadcast fail.
// FORALL: any.op in ops(elementwise, pure, arity=2)

func.func @src(%m: i1, %a: i32, %b: i32) -> i32 {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %l = "any.op"(%a, %three) : (i32, i32) -> i32
  %r = "any.op"(%b, %five) : (i32, i32) -> i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32, %b: i32) -> i32 {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %s0 = arith.select %m, %a, %b : i32
  %s1 = arith.select %m, %three, %five : i32
  %out = "any.op"(%s0, %s1) : (i32, i32) -> i32
  return %out : i32
}
