// EXPECT: proved
// WHY: A repeated operand of broadcast adds nothing, for shapes of any rank, errors included.
func.func @src(%x: !shape.shape, %y: !shape.shape) -> !shape.shape {
  %r = shape.broadcast %y, %x, %x, %y
      : !shape.shape, !shape.shape, !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape) -> !shape.shape {
  %r = shape.broadcast %y, %x : !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
