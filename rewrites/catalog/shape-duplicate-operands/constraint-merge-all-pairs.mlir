// EXPECT: proved
// WHY: Three shapes broadcast exactly when every pair of them does.
func.func @src(%x: tensor<?xindex>, %y: tensor<?xindex>, %z: tensor<?xindex>) -> !shape.witness {
  %xy = shape.cstr_broadcastable %x, %y : tensor<?xindex>, tensor<?xindex>
  %yz = shape.cstr_broadcastable %y, %z : tensor<?xindex>, tensor<?xindex>
  %xz = shape.cstr_broadcastable %x, %z : tensor<?xindex>, tensor<?xindex>
  %r = shape.assuming_all %xy, %yz, %xz
  return %r : !shape.witness
}
func.func @tgt(%x: tensor<?xindex>, %y: tensor<?xindex>, %z: tensor<?xindex>) -> !shape.witness {
  %r = shape.cstr_broadcastable %x, %y, %z : tensor<?xindex>, tensor<?xindex>, tensor<?xindex>
  return %r : !shape.witness
}
