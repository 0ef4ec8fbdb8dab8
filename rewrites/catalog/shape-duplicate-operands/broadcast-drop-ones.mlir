// EXPECT: refuted
// WHY: [1] never clashes, but it raises the rank of a scalar, so it cannot be dropped.
// READING: valid-shapes
func.func @src(%x: !shape.shape) -> !shape.shape {
  %one = shape.const_shape [1] : !shape.shape
  %r = shape.broadcast %x, %one : !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
func.func @tgt(%x: !shape.shape) -> !shape.shape {
  return %x : !shape.shape
}
