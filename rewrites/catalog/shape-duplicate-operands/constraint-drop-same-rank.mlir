// EXPECT: refuted
// WHY: An operand is not a repeat just because its static type is that of another.
func.func @src(%x: tensor<2xindex>, %y: tensor<2xindex>, %z: tensor<2xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y, %z : tensor<2xindex>, tensor<2xindex>, tensor<2xindex>
  return %r : !shape.witness
}
func.func @tgt(%x: tensor<2xindex>, %y: tensor<2xindex>, %z: tensor<2xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y : tensor<2xindex>, tensor<2xindex>
  return %r : !shape.witness
}
