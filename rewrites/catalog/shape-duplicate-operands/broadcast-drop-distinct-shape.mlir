// EXPECT: refuted
// WHY: An operand of broadcast that is not a repeat can be the one that clashes.
// READING: valid-shapes
func.func @src(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> !shape.shape {
  %r = shape.broadcast %x, %y, %z : !shape.shape, !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> !shape.shape {
  %r = shape.broadcast %x, %y : !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
