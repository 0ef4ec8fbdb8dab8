"""Where the arbitrary state at a loop's head may not stand for the real one."""

from semantics.execution.cuts import HEAD, may_fuse
from semantics.execution.outcome import Outcome
from semantics.ir import Program
from semantics.ir.flags import flags_of
from semantics.memory.writes import Store
from semantics.readings import ReadingLog, Switch
from semantics.terms import FALSE, Term
from semantics.terms.traversal import subterms

_MAKE_FUSIBLE = ("arith.mulf", "llvm.fmul", "arith.truncf", "llvm.fptrunc")


def reads_a_head(root: Term) -> bool:
    terms = subterms([root])
    names = [term.payload for term in terms if term.op == "variable"]
    names += [term.payload.name for term in terms if term.op == "call"]
    return any(HEAD in name for name in names)


def tells_poison_apart(outcome: Outcome, readings: ReadingLog) -> bool:
    """Whether some op may do worse on a value than on poison. The readings are those of its run."""
    lenient = readings.switches & {Switch.POISON_DIVISION}
    return outcome.spares_poison or not lenient.isdisjoint(readings.consulted)


def may_fuse_through_memory(program: Program, outcome: Outcome) -> bool:
    """A product that one trip stores may be fused with a sum in the next, but a head holds bits."""
    if (memory := outcome.memory) is None:
        return False
    stored = {w.place.buffer for w in memory.writes if isinstance(w, Store) and may_fuse(w.value)}
    read = {
        access.where.buffer for access in outcome.accesses if access.where and not access.writes
    }
    if all(memory.are_same(a, b) is FALSE for a in stored for b in read):
        return False
    flags = (flags_of(op).get("fastmath") for op in program.ops() if op.name not in _MAKE_FUSIBLE)
    return any(isinstance(each, frozenset) and "contract" in each for each in flags)
