// EXPECT: proved
// WHY: The fold holds across a loop exit if all lanes leave together. The trip count has two bits,
// WHY: so the loop unrolls in full.

func.func @src(%count: i2 {refine.uniform}) -> i4 {
  %zero = arith.constant 0 : i4
  %one = arith.constant 1 : i4
  %trips = arith.extui %count : i2 to i4
  cf.br ^again(%zero : i4)
^again(%step: i4):
  %inner = gpu.subgroup_broadcast %step, first_active_lane : i4
  %next = arith.addi %step, %one : i4
  %stays = arith.cmpi ult, %next, %trips : i4
  cf.cond_br %stays, ^again(%next : i4), ^exit
^exit:
  %outer = gpu.subgroup_broadcast %inner, first_active_lane : i4
  return %outer : i4
}

func.func @tgt(%count: i2 {refine.uniform}) -> i4 {
  %zero = arith.constant 0 : i4
  %one = arith.constant 1 : i4
  %trips = arith.extui %count : i2 to i4
  cf.br ^again(%zero : i4)
^again(%step: i4):
  %inner = gpu.subgroup_broadcast %step, first_active_lane : i4
  %next = arith.addi %step, %one : i4
  %stays = arith.cmpi ult, %next, %trips : i4
  cf.cond_br %stays, ^again(%next : i4), ^exit
^exit:
  return %inner : i4
}
