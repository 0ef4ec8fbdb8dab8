// EXPECT: proved
// WHY: is_broadcastable(x, x) is true if x cannot be an error, which is what the fold assumes.
// READING: valid-shapes
func.func @src(%x: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %x, %x : !shape.shape, !shape.shape
  return %r : i1
}
func.func @tgt(%x: !shape.shape) -> i1 {
  %r = arith.constant true
  return %r : i1
}
