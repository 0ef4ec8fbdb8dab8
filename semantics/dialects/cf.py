"""Branches between blocks, and assertions."""

from collections.abc import Sequence
from itertools import islice

from semantics.execution.edges import Edge
from semantics.execution.events import stop
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.execution.run import Run
from semantics.ir import Attribute, Dense
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, truth
from semantics.values import Int, Lanes, Mask

BRANCHES = Assumption("branch-on-poison", "A branch condition or loop bound that is poison is UB.")
ASSERTIONS = Assumption(
    "assertions",
    "A failed assertion stops the program, and the target must then stop too, with any message.",
)


def deciding(run: Run, values: Lanes, mask: Mask, what: str = "condition") -> list[Term]:
    """Each lane's bits of an integer that steers control flow, and so must not be poison."""
    bits = []
    for lane in run.each_lane(mask=mask):
        value = values[lane]
        assert isinstance(value, Int)
        if value.poison is not FALSE:
            run.assume(BRANCHES, value.poison)
            run.undefined_if(value.poison, f"the {what} is poison")
        bits.append(value.bits)
    return bits


def split(mask: Mask, conditions: Sequence[Term]) -> tuple[Mask, Mask]:
    """The lanes of the mask in which the condition holds, and those in which it does not."""
    pairs = list(zip(mask, conditions, strict=True))
    return tuple(guard & c for guard, c in pairs), tuple(guard & ~c for guard, c in pairs)


def split_on(run: Run, condition: Lanes, mask: Mask) -> tuple[Mask, Mask]:
    return split(mask, [bits.eq(1) for bits in deciding(run, condition, mask)])


@control("cf.assert")
def assertion(frame: Frame, condition: Lanes, *, msg: str = "") -> list[Lanes]:
    run = frame.run
    run.assume(ASSERTIONS)
    stop(run, split_on(run, condition, run.mask)[1])
    return []


def _edges(
    frame: Frame, masks: Sequence[Mask], values: Sequence[Lanes], counts: Sequence[int]
) -> list[Edge]:
    pending = iter(values)
    arms = zip(frame.run.op.successors, masks, counts, strict=True)
    return [Edge(block, mask, list(islice(pending, count))) for block, mask, count in arms]


@branch("cf.br", "llvm.br", "spirv.Branch")
def jump(frame: Frame, *values: Lanes) -> list[Edge]:
    return _edges(frame, [frame.run.mask], values, [len(values)])


@branch("cf.cond_br", "llvm.cond_br", "spirv.BranchConditional")
def conditional_jump(
    frame: Frame,
    condition: Lanes,
    *values: Lanes,
    operand_segment_sizes: tuple[int, ...],
    branch_weights: Attribute = (),
) -> list[Edge]:
    masks = split_on(frame.run, condition, frame.run.mask)
    return _edges(frame, masks, values, operand_segment_sizes[1:])


def switch_masks(run: Run, selector: Lanes, cases: Sequence[int]) -> list[Mask]:
    """The lanes that take the default, then those that take each case."""
    bits = deciding(run, selector, run.mask, "selector")
    matched: list[list[Term]] = []
    wrapped = [bits[0].like(case) for case in cases]
    for number, case in enumerate(wrapped):  # of two equal cases the first wins
        is_first = truth(case not in wrapped[:number])
        matched.append([is_first & lane.eq(case) for lane in bits])
    default = [all_of(lane.ne(case) for case in cases) for lane in bits]
    return [split(run.mask, conditions)[0] for conditions in (default, *matched)]


@branch("cf.switch", "llvm.switch")
def switch(
    frame: Frame,
    selector: Lanes,
    *values: Lanes,
    operand_segment_sizes: tuple[int, ...],
    case_operand_segments: tuple[int, ...] = (),
    case_values: Dense | None = None,
    branch_weights: Attribute = (),
) -> list[Edge]:
    stated = case_values.bits if case_values else ()
    cases = [stated[number % len(stated)] for number in range(len(case_operand_segments))]
    masks = switch_masks(frame.run, selector, cases)
    return _edges(frame, masks, values, (operand_segment_sizes[1], *case_operand_segments))
