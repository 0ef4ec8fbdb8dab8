// EXPECT: proved
// WHY: The broadcast of two operands is as redundant as a repeat.
func.func @src(%x: !shape.shape, %y: !shape.shape) -> !shape.witness {
  %both = shape.broadcast %x, %y : !shape.shape, !shape.shape -> !shape.shape
  %r = shape.cstr_broadcastable %x, %y, %both : !shape.shape, !shape.shape, !shape.shape
  return %r : !shape.witness
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y : !shape.shape, !shape.shape
  return %r : !shape.witness
}
