// EXPECT: refuted
// WHY: Folding cstr_broadcastable(x, x) to true loses the failure when x is an error.
func.func @src(%x: !shape.shape) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %x : !shape.shape, !shape.shape
  return %r : !shape.witness
}
func.func @tgt(%x: !shape.shape) -> !shape.witness {
  %r = shape.const_witness true
  return %r : !shape.witness
}
