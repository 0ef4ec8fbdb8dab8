// EXPECT: proved
// WHY: The same fold holds if all lanes leave together. The trip count has two bits, so the loop
// WHY: unrolls in full.

func.func @src(%count: i2 {refine.uniform}) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %trips = arith.extui %count : i2 to i32
  cf.br ^again(%zero : i32)
^again(%step: i32):
  %inner = gpu.subgroup_broadcast %step, first_active_lane : i32
  %next = arith.addi %step, %one : i32
  %stays = arith.cmpi ult, %next, %trips : i32
  cf.cond_br %stays, ^again(%next : i32), ^exit
^exit:
  %outer = gpu.subgroup_broadcast %inner, first_active_lane : i32
  return %outer : i32
}

func.func @tgt(%count: i2 {refine.uniform}) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %trips = arith.extui %count : i2 to i32
  cf.br ^again(%zero : i32)
^again(%step: i32):
  %inner = gpu.subgroup_broadcast %step, first_active_lane : i32
  %next = arith.addi %step, %one : i32
  %stays = arith.cmpi ult, %next, %trips : i32
  cf.cond_br %stays, ^again(%next : i32), ^exit
^exit:
  return %inner : i32
}
