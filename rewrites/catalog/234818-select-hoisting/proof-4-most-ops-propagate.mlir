// EXPECT: proved
// WHY: Step 4: a poison operand gives a poison result, here the second one of every pure binary op
// WHY: of arith on integers.
// FORALL: any.op in ops(elementwise, pure, arity=2, dialect=arith)

func.func @src(%m: i1, %a: i32, %b: i32) -> i32 {
  %poison = ub.poison : i32
  %spoilt = arith.select %m, %poison, %a : i32
  %r = "any.op"(%b, %spoilt) : (i32, i32) -> i32
  return %r : i32
}

func.func @tgt(%m: i1, %a: i32, %b: i32) -> i32 {
  %poison = ub.poison : i32
  %r = "any.op"(%b, %a) : (i32, i32) -> i32
  %out = arith.select %m, %poison, %r : i32
  return %out : i32
}
