// EXPECT: proved
// WHY: A repeated operand of is_broadcastable adds nothing, for extent tensors of any length.
func.func @src(%x: tensor<?xindex>, %y: tensor<?xindex>) -> i1 {
  %r = shape.is_broadcastable %y, %x, %x, %y
      : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>, tensor<?xindex>
  return %r : i1
}
func.func @tgt(%x: tensor<?xindex>, %y: tensor<?xindex>) -> i1 {
  %r = shape.is_broadcastable %y, %x : tensor<?xindex>, tensor<?xindex>
  return %r : i1
}
