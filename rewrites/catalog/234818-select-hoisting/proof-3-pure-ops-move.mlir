// EXPECT: proved
// WHY: Step 3: an F without UB or effects may be moved, even out of a branch.

func.func @src(%m: i1, %a: i32) -> i32 {
  %out = scf.if %m -> i32 {
    %r = "refine.function"(%a) {name = "F"} : (i32) -> i32
    scf.yield %r : i32
  } else {
    scf.yield %a : i32
  }
  return %out : i32
}

func.func @tgt(%m: i1, %a: i32) -> i32 {
  %r = "refine.function"(%a) {name = "F"} : (i32) -> i32
  %out = arith.select %m, %r, %a : i32
  return %out : i32
}
