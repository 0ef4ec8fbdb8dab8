// EXPECT: refuted
// WHY: One copy of a repeated operand has to stay.
func.func @src(%x: tensor<?xindex>, %y: tensor<?xindex>, %z: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %z, %y, %z
      : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
func.func @tgt(%x: tensor<?xindex>, %y: tensor<?xindex>, %z: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y : tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
