// WHY: doubling a value negates it,
// WHY: which holds at no width.
// EXPECT: refuted
// FORALL: !T in i1..i4, vector<2xi8>
!T = i8
func.func @src_double(%x: !T) -> !T {
  %r = arith.addi %x, %x : !T
  return %r : !T
}
func.func @tgt_double(%x: !T) -> !T {
  %zero = arith.subi %x, %x : !T
  %r = arith.subi %zero, %x : !T
  return %r : !T
}

// -----

// FORALL: arith.addi in arith.muli, arith.subi
func.func @src_commute(%x: i8, %y: i8) -> i8 {
  %r = arith.addi %x, %y : i8
  return %r : i8
}
func.func @tgt_commute(%x: i8, %y: i8) -> i8 {
  %r = arith.addi %y, %x : i8
  return %r : i8
}

// -----

// EXPECT: proved
// FORALL: any.op in ops(elementwise, pure, arity=1, dialect=arith)
func.func @src_any_op(%x: i8) -> i16 {
  %r = "any.op"(%x) : (i8) -> i16
  return %r : i16
}
func.func @tgt_any_op(%x: i8) -> i16 {
  %same = arith.ori %x, %x : i8
  %r = "any.op"(%same) : (i8) -> i16
  return %r : i16
}

// -----

// READING: nans-equal, no-spirv-poison
func.func @src_times_one(%x: f16) -> f16 {
  return %x : f16
}
func.func @tgt_times_one(%x: f16) -> f16 {
  %one = arith.constant 1.0 : f16
  %r = arith.mulf %x, %one : f16
  return %r : f16
}

// -----

func.func @src_plus_zero(%x: f16) -> f16 {
  %zero = arith.constant 0.0 : f16
  %r = arith.addf %x, %zero : f16
  return %r : f16
}
func.func @tgt_plus_zero(%x: f16) -> f16 {
  %r = arith.negf %x : f16
  return %r : f16
}

// -----

// SUBGROUP-SIZE: 4
func.func @src_uniform(%x: i8 {refine.uniform, llvm.noundef}) -> i8 {
  %r = gpu.subgroup_broadcast %x, first_active_lane : i8
  return %r : i8
}
func.func @tgt_uniform(%x: i8 {refine.uniform, llvm.noundef}) -> i8 {
  return %x : i8
}

// -----

// SUBGROUP-SIZE: 4
func.func @src_lanes(%x: i8 {llvm.noundef}) -> i8 {
  %r = gpu.subgroup_broadcast %x, first_active_lane : i8
  return %r : i8
}
func.func @tgt_lanes(%x: i8 {llvm.noundef}) -> i8 {
  return %x : i8
}

// -----

// WAIVE: the flag is added on purpose
func.func @src_waived(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @tgt_waived(%x: i8) -> i8 {
  %r = arith.addi %x, %x overflow<nsw> : i8
  return %r : i8
}

// -----

func.func @src_assume(%x: i8, %y: i8) -> i8 {
  %equal = arith.cmpi eq, %x, %y : i8
  llvm.intr.assume %equal : i1
  %r = "refine.function"(%x) {name = "F", propagates_poison} : (i8) -> i8
  return %r : i8
}
func.func @tgt_assume(%x: i8, %y: i8) -> i8 {
  %r = "refine.function"(%y) {name = "F", propagates_poison} : (i8) -> i8
  return %r : i8
}

// -----

func.func @src_bad_input(%x: i8) -> i8 {
  return %y : i8
}
func.func @tgt_bad_input(%x: i8) -> i8 {
  return %x : i8
}
