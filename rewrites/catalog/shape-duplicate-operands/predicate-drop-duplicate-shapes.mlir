// EXPECT: proved
// WHY: A repeated operand of is_broadcastable adds nothing, for shapes of any rank, errors included.
func.func @src(%x: !shape.shape, %y: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %y, %x, %x, %y
      : !shape.shape, !shape.shape, !shape.shape, !shape.shape
  return %r : i1
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape) -> i1 {
  %r = shape.is_broadcastable %y, %x : !shape.shape, !shape.shape
  return %r : i1
}
