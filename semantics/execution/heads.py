"""Where the arbitrary state at a loop's head may not stand for the real one."""

from semantics.execution.conjecture import Slot
from semantics.execution.cuts import HEAD, CutLoop, may_fuse
from semantics.execution.outcome import Outcome
from semantics.ir import Program
from semantics.ir.flags import flags_of
from semantics.memory.carried import Contents
from semantics.memory.writes import Store
from semantics.readings import ReadingLog, Switch
from semantics.terms import FALSE, Term
from semantics.terms.traversal import subterms

_ARITHMETIC = ("fp.add", "fp.mul", "fp.div", "fp.fma")
_JOIN_OPS = frozenset({"contract", "reassoc", "arcp"})


def _is_of_a_head(term: Term) -> bool:
    """`cuts.py` marks the arbitrary state by its name."""
    if term.op == "call":
        return HEAD in term.payload.name
    return term.op == "variable" and HEAD in term.payload


def reads_a_head(root: Term) -> bool:
    return any(map(_is_of_a_head, subterms([root])))


def tells_poison_apart(outcome: Outcome, readings: ReadingLog) -> bool:
    """Whether some op may do worse on a value than on poison. The readings are those of its run."""
    lenient = readings.switches & {Switch.POISON_DIVISION}
    return outcome.spares_poison or not lenient.isdisjoint(readings.consulted)


def may_fuse_through_memory(outcome: Outcome) -> bool:
    """A product that one trip stores may be fused with a sum in the next, but a head holds bits."""
    memory, operands = outcome.memory, outcome.fusing_operands
    computed = {term for term in subterms(operands) if term.op in _ARITHMETIC}  # so not loaded
    if memory is None or not any(map(_is_of_a_head, subterms(operands, computed))):
        return False
    stored = {w.place.buffer for w in memory.writes if isinstance(w, Store) and may_fuse(w.value)}
    read = {each.where.buffer for each in outcome.accesses if each.where and not each.writes}
    return any(memory.are_same(a, b) is not FALSE for a in stored for b in read)


def may_fuse_past_a_fence(program: Program, outcome: Outcome) -> bool:
    """An unchanged slot may fuse in every trip, though a fence in one trip should end that."""
    if not any(_is_remade(loop, slot) for loop in outcome.cut_loops for slot in loop.unchanged):
        return False
    flags = (flags_of(op).get("fastmath") for op in program.ops())
    return any(isinstance(each, frozenset) and each & _JOIN_OPS for each in flags)


def _is_remade(loop: CutLoop, slot: Slot) -> bool:
    """Whether a trip may do more than hand it on."""
    head = loop.head[slot]
    if not isinstance(head, Contents):
        return any(visit.state[slot] is not head for visit in loop.repeats)
    written = (each.where.buffer for each in loop.shared_accesses if each.where and each.writes)
    return any(head.part.holds(buffer, head.memory.are_same) is not FALSE for buffer in written)
