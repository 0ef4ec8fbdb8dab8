"""The conditional branch of IREE's virtual machine. MLIR cannot state a terminator."""

from semantics.plugin import Edge, branch


@branch("vm.cond_br")
def branch_if_nonzero(frame, condition, *values, operand_segment_sizes):
    run = frame.run
    for lane in run.each_lane():
        run.undefined_if(condition[lane].poison, "the condition is poison")
    lanes = list(zip(run.mask, condition, strict=True))
    taken = tuple(is_active & value.bits.ne(0) for is_active, value in lanes)
    others = tuple(is_active & value.bits.eq(0) for is_active, value in lanes)
    (then, otherwise), count = run.op.successors, operand_segment_sizes[1]
    return [Edge(then, taken, values[:count]), Edge(otherwise, others, values[count:])]
