// EXPECT: refuted
// WHY: Folding is_broadcastable(x, x) to true loses the failure when x is an error.
func.func @src(%x: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %x, %x : !shape.shape, !shape.shape
  return %r : i1
}
func.func @tgt(%x: !shape.shape) -> i1 {
  %r = arith.constant true
  return %r : i1
}
