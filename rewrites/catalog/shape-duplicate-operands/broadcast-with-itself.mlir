// EXPECT: proved
// WHY: broadcast(x, x) is x with nothing assumed: an error stays an error.
func.func @src(%x: !shape.shape) -> !shape.shape {
  %r = shape.broadcast %x, %x : !shape.shape, !shape.shape -> !shape.shape
  return %r : !shape.shape
}
func.func @tgt(%x: !shape.shape) -> !shape.shape {
  return %x : !shape.shape
}
