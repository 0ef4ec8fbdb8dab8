// EXPECT: proved
// WHY: An extent tensor holds no error, so cstr_broadcastable(x, x) is always true.
func.func @src(%x: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %x : tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
func.func @tgt(%x: tensor<?xindex>) -> !shape.witness {
  %r = shape.const_witness true
  return %r : !shape.witness
}
