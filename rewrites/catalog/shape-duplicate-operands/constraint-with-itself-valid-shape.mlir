// EXPECT: proved
// WHY: cstr_broadcastable(x, x) is true if x cannot be an error, which is what the fold assumes.
// READING: valid-shapes
func.func @src(%x: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %x : !shape.shape, !shape.shape
  return %r : !shape.witness
}
func.func @tgt(%x: !shape.shape) -> !shape.witness {
  %r = shape.const_witness true
  return %r : !shape.witness
}
