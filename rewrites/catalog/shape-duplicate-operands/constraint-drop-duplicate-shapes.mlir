// EXPECT: proved
// WHY: A repeated operand of cstr_broadcastable adds nothing, for shapes of any rank, errors included.
func.func @src(%x: !shape.shape, %y: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %y, %x, %x, %y
      : !shape.shape, !shape.shape, !shape.shape, !shape.shape
  return %r : !shape.witness
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %y, %x : !shape.shape, !shape.shape
  return %r : !shape.witness
}
