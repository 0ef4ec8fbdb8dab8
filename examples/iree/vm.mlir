// The integer arithmetic of IREE's virtual machine. Its branches are in vm.py.

// MEANS: vm.const.i32, vm.const.i64 = arith.constant
// MEANS: vm.add.i32, vm.add.i64 = arith.addi
// MEANS: vm.sub.i32, vm.sub.i64 = arith.subi
// MEANS: vm.mul.i32, vm.mul.i64 = arith.muli
// MEANS: vm.div.i32.s, vm.div.i64.s = arith.divsi
// MEANS: vm.div.i32.u, vm.div.i64.u = arith.divui
// MEANS: vm.rem.i32.s, vm.rem.i64.s = arith.remsi
// MEANS: vm.rem.i32.u, vm.rem.i64.u = arith.remui
// MEANS: vm.min.i32.s, vm.min.i64.s = arith.minsi
// MEANS: vm.min.i32.u, vm.min.i64.u = arith.minui
// MEANS: vm.max.i32.s, vm.max.i64.s = arith.maxsi
// MEANS: vm.max.i32.u, vm.max.i64.u = arith.maxui
// MEANS: vm.and.i32, vm.and.i64 = arith.andi
// MEANS: vm.or.i32, vm.or.i64 = arith.ori
// MEANS: vm.xor.i32, vm.xor.i64 = arith.xori
// MEANS: vm.abs.i32, vm.abs.i64 = math.absi
// MEANS: vm.ctlz.i32, vm.ctlz.i64 = math.ctlz
// MEANS: vm.br = cf.br

!T = i32

func.func @zero() -> !T attributes {refine.defines = "vm.const.i32.zero"} {
  %zero = arith.constant 0 : !T
  return %zero : !T
}
// MEANS: vm.const.i64.zero = vm.const.i32.zero

func.func @not(%a: !T) -> !T attributes {refine.defines = "vm.not.i32"} {
  %ones = arith.constant -1 : !T
  %result = arith.xori %a, %ones : !T
  return %result : !T
}
// MEANS: vm.not.i64 = vm.not.i32

func.func @fma(%a: !T, %b: !T, %c: !T) -> !T attributes {refine.defines = "vm.fma.i32"} {
  %product = arith.muli %a, %b : !T
  %result = arith.addi %product, %c : !T
  return %result : !T
}
// MEANS: vm.fma.i64 = vm.fma.i32

// The amount of a shift is always an i32. From the width up, the machine masks it and the folder
// does not, so such a shift is taken to give poison.
func.func private @resized(%amount: i32) -> !T {
  %index = arith.index_castui %amount : i32 to index
  %result = arith.index_castui %index : index to !T
  return %result : !T
}

func.func @shl(%a: !T, %amount: i32) -> !T attributes {refine.defines = "vm.shl.i32"} {
  %by = func.call @resized(%amount) : (i32) -> !T
  %result = arith.shli %a, %by : !T
  return %result : !T
}
// MEANS: vm.shl.i64 = vm.shl.i32

func.func @shr_s(%a: !T, %amount: i32) -> !T attributes {refine.defines = "vm.shr.i32.s"} {
  %by = func.call @resized(%amount) : (i32) -> !T
  %result = arith.shrsi %a, %by : !T
  return %result : !T
}
// MEANS: vm.shr.i64.s = vm.shr.i32.s

func.func @shr_u(%a: !T, %amount: i32) -> !T attributes {refine.defines = "vm.shr.i32.u"} {
  %by = func.call @resized(%amount) : (i32) -> !T
  %result = arith.shrui %a, %by : !T
  return %result : !T
}
// MEANS: vm.shr.i64.u = vm.shr.i32.u
