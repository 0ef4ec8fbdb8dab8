// EXPECT: proved
// WHY: Step 1 of the written proof: element p of F(a, b) is F of the elements p.
!T = vector<4xi32>

func.func @src(%a: !T, %b: !T, %p: index) -> i32 {
  %all = "refine.function"(%a, %b) {name = "F"} : (!T, !T) -> !T
  %out = vector.extract %all[%p] : i32 from !T
  return %out : i32
}

func.func @tgt(%a: !T, %b: !T, %p: index) -> i32 {
  %ap = vector.extract %a[%p] : i32 from !T
  %bp = vector.extract %b[%p] : i32 from !T
  %out = "refine.function"(%ap, %bp) {name = "F"} : (i32, i32) -> i32
  return %out : i32
}
