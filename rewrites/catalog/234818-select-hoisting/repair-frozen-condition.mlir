// EXPECT: proved
// WHY: Freezing M repairs any F within a lane, and asks nothing of the input.

func.func @src(%m: i1, %a0: i32, %a1: i32, %b0: i32, %b1: i32) -> i32 {
  %l = call @partial(%a0, %a1) : (i32, i32) -> i32
  %r = call @partial(%b0, %b1) : (i32, i32) -> i32
  %out = arith.select %m, %l, %r : i32
  return %out : i32
}

func.func @tgt(%m: i1, %a0: i32, %a1: i32, %b0: i32, %b1: i32) -> i32 {
  %frozen = llvm.freeze %m : i1
  %s0 = arith.select %frozen, %a0, %b0 : i32
  %s1 = arith.select %frozen, %a1, %b1 : i32
  %out = call @partial(%s0, %s1) : (i32, i32) -> i32
  return %out : i32
}

// Any function that has UB on some operands.
func.func @partial(%x: i32, %y: i32) -> i32 {
  %ok = "refine.function"(%x, %y) {name = "is_defined"} : (i32, i32) -> i1
  llvm.intr.assume %ok : i1
  %r = "refine.function"(%x, %y) {name = "F"} : (i32, i32) -> i32
  return %r : i32
}
