// EXPECT: refuted
// WHY: An operand of is_broadcastable that is not a repeat can be the one that clashes.
// READING: valid-shapes
func.func @src(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %x, %y, %z : !shape.shape, !shape.shape, !shape.shape
  return %r : i1
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %x, %y : !shape.shape, !shape.shape
  return %r : i1
}
