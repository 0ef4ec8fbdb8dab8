// IREE's `util` dialect. The ops with many operands are in util.py.

// INERT: hal.executable.target

// The op is speculatable, so an alignment that is no power of two gives poison, and not UB.
// The sum wraps around, as it does once it is lowered.
func.func @align(%value: index, %alignment: index) -> index
    attributes {refine.defines = "util.align"} {
  %one = arith.constant 1 : index
  %low_bits = arith.subi %alignment, %one : index
  %raised = arith.addi %value, %low_bits : index
  %excess = arith.andi %raised, %low_bits : index
  %aligned = arith.subi %raised, %excess : index

  %bits_set = math.ctpop %alignment : index
  %is_power_of_two = arith.cmpi eq, %bits_set, %one : index
  %poison = ub.poison : index
  %result = arith.select %is_power_of_two, %aligned, %poison : index
  return %result : index
}
