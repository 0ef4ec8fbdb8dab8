// RUN: mlir-opt %s --test-vector-reduction-to-spirv-dot-prod

// EXPECT: refuted
// WHY: With a = b = [1, 0, 0, 0] and acc = 2147483647 the sum wraps to -2147483648, but
// WHY: SDotAccSat saturates and gives 2147483647.
func.func @saturating_accumulator(%a: vector<4xi8>, %b: vector<4xi8>, %acc: i32) -> i32 {
  %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %y = arith.extsi %b : vector<4xi8> to vector<4xi32>
  %m = arith.muli %x, %y : vector<4xi32>
  %r = vector.reduction <add>, %m, %acc : vector<4xi32> into i32
  return %r : i32
}
