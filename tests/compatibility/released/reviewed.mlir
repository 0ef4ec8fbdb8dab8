// CHECK-LABEL: func.func @halve
// CHECK-SAME: (%[[X:.*]]: i8)
// CHECK: %[[ONE:.*]] = arith.constant 1 : i8
// CHECK: %[[R:.*]] = arith.shrsi %[[X]], %[[ONE]] : i8
// CHECK: return %[[R]]
func.func @halve(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %r = arith.divsi %x, %two : i8
  return %r : i8
}
