func.func private @twice(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @halve(%x: i8) -> i8 {
  %one = arith.constant 1 : i8
  %r = arith.shrsi %x, %one : i8
  return %r : i8
}
func.func @calls(%x: i8) -> i8 {
  %r = call @twice(%x) : (i8) -> i8
  return %r : i8
}
