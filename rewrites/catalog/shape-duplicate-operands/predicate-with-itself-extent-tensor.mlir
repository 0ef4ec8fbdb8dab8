// EXPECT: proved
// WHY: An extent tensor holds no error, so is_broadcastable(x, x) is always true.
func.func @src(%x: tensor<?xindex>) -> i1 {
  %r = shape.is_broadcastable %x, %x : tensor<?xindex>, tensor<?xindex>
  return %r : i1
}
func.func @tgt(%x: tensor<?xindex>) -> i1 {
  %r = arith.constant true
  return %r : i1
}
