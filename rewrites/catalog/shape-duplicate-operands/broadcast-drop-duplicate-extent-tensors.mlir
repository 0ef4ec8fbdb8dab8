// EXPECT: proved
// WHY: A repeated operand of broadcast adds nothing, for extent tensors of any length.
func.func @src(%x: tensor<?xindex>, %y: tensor<?xindex>) -> tensor<?xindex> {
  %r = shape.broadcast %y, %x, %x, %y
      : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
  return %r : tensor<?xindex>
}
func.func @tgt(%x: tensor<?xindex>, %y: tensor<?xindex>) -> tensor<?xindex> {
  %r = shape.broadcast %y, %x : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
  return %r : tensor<?xindex>
}
