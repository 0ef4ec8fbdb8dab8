// EXPECT: refuted
// WHY: The fold checks no blocks, so it fires across the exit of a cf loop. Lanes that leave on
// WHY: different trips and reconverge hold different inner results.

func.func @src(%trips: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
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

func.func @tgt(%trips: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^again(%zero : i32)
^again(%step: i32):
  %inner = gpu.subgroup_broadcast %step, first_active_lane : i32
  %next = arith.addi %step, %one : i32
  %stays = arith.cmpi ult, %next, %trips : i32
  cf.cond_br %stays, ^again(%next : i32), ^exit
^exit:
  return %inner : i32
}
