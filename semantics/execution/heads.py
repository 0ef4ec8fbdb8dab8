"""Where the arbitrary state at a loop's head may not stand for the real one."""

from semantics.execution.cuts import HEAD, may_fuse
from semantics.execution.outcome import Outcome
from semantics.ir import Op, Program, Variable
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


def tells_poison_apart(program: Program, readings: ReadingLog) -> bool:
    """Whether some op may do worse on a value than on poison. The readings are those of its run."""
    spared = {Switch.POISON_DIVISION} & readings.switches
    spared |= {Switch.SPIRV_POISON} - readings.switches
    constants = {op.results[0] for op in program.ops() if op.name == "arith.constant"}
    return not spared.isdisjoint(readings.consulted) or any(
        _spares_poison(op, constants) for op in program.ops()
    )


def _spares_poison(op: Op, constants: set[Variable]) -> bool:
    if op.name not in ("tensor.dim", "tensor.cast"):
        return op.name in ("refine.function", "test.reflect_bounds")
    old, new = (getattr(value.type, "shape", None) for value in (op.operands[0], op.results[0]))
    if old is None or not constants.issuperset(op.operands[1:]):  # the rank is checked at run time
        return True
    return any(a is None and b is not None for a, b in zip(old, new or (), strict=False))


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
