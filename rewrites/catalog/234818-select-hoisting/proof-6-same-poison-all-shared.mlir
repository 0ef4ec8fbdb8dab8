// EXPECT: refuted
// WHY: Step 6 fails, harmlessly, if both arms have the same operands: no select is left to pass on
// WHY: a poison M.

func.func @src(%m: i1, %a: i32) -> i32 {
  %out = "refine.function"(%a) {name = "F", propagates_poison} : (i32) -> i32
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32) -> i32 {
  %l = "refine.function"(%a) {name = "F", propagates_poison} : (i32) -> i32
  %r = "refine.function"(%a) {name = "F", propagates_poison} : (i32) -> i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}
