// EXPECT: proved
// WHY: A repeated operand of cstr_broadcastable adds nothing, for extent tensors of any length.
func.func @src(%x: tensor<?xindex>, %y: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %y, %x, %x, %y
      : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
func.func @tgt(%x: tensor<?xindex>, %y: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %y, %x : tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
