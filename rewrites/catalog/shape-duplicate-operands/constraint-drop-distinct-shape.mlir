// EXPECT: refuted
// WHY: An operand of cstr_broadcastable that is not a repeat can be the one that clashes.
// READING: valid-shapes
func.func @src(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y, %z : !shape.shape, !shape.shape, !shape.shape
  return %r : !shape.witness
}
func.func @tgt(%x: !shape.shape, %y: !shape.shape, %z: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y : !shape.shape, !shape.shape
  return %r : !shape.witness
}
