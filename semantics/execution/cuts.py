"""Loops cut open for a proof by induction, so that one trip stands for all of them.

At a loop's head, all that the loop changes is replaced by arbitrary values. The run goes on from
there: it either leaves the loop, or reaches the back edge and stops. The kernel's rule of induction
checks that those values stand for the real ones.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from semantics.execution.conjecture import NoInduction, Slot
from semantics.execution.events import NO_EVENTS, lowered_spelling
from semantics.execution.names import Name, Role
from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.ir import Block
from semantics.ir.types import ShapedType, Type
from semantics.memory.carried import contents_of, forget, parts_of
from semantics.memory.memref import MemRef
from semantics.memory.parts import Part
from semantics.memory.state import Access, Memory
from semantics.terms import BOOL, FALSE, Term, all_of, any_of
from semantics.values import Aggregate, Float, Int, Mismatch, Shaped, Tensor, Value, scalars_of

HEAD = "head of "  # in the name of each arbitrary value


class Carried(Protocol):
    """A value, or the contents of a part of memory."""

    def mismatches(self, target: Any, nans_equal: bool) -> Iterator[Mismatch]: ...


@dataclass(frozen=True)
class LoopForm:
    types: Sequence[Type]  # of the carried values
    blocks: Sequence[Block]
    bounds: Sequence[Value] = ()  # if it counts its first value: the two bounds and the step
    trips: int | None = None  # if known before it starts
    dimension: tuple[int, int] | None = None  # of a parallel loop: which, and of how many


@dataclass(frozen=True)
class Visit:
    """An arrival at a loop's head, on entry or by a back edge."""

    guard: Term
    state: dict[Slot, Carried]
    events: tuple[Term, ...]  # how many came before it, on each side that arrives

    @staticmethod
    def of_all(visits: Sequence[Visit]) -> Visit:
        return Visit(
            all_of(visit.guard for visit in visits),
            {slot: value for visit in visits for slot, value in visit.state.items()},
            tuple(count for visit in visits for count in visit.events),
        )


@dataclass(frozen=True)
class Progress:
    """How many of each thing a side has had so far."""

    ub_conditions: int
    choices: int  # of the side's own quantifier
    observations: int
    accesses: int
    allocations: int
    frees: int

    @staticmethod
    def of(run: Run) -> Progress:
        outcome, memory = run.outcome, run.state(Memory)
        choices = outcome.universal_choices if _is_source(run) else outcome.existential_choices
        return Progress(
            len(outcome.ub_conditions),
            len(choices),
            len(outcome.events) + len(outcome.samples),
            len(memory.accesses),
            len(memory.allocations),
            len(memory.frees),
        )


@dataclass(eq=False)
class CutLoop:
    form: LoopForm
    kinds: dict[Slot, str]  # of each value and then each part; only slots of one kind can be equal
    parts: list[Part]
    entry: Visit
    before: Progress
    context: list[Value]  # computed before the loop, and so the same in every trip
    may_be_undef: Term
    unchanged: set[Slot] = field(default_factory=set)
    head: dict[Slot, Carried] = field(default_factory=dict)  # the state in the arbitrary trip
    repeats: list[Visit] = field(default_factory=list)
    # Of what lies between the head and the last back edge:
    inner: list[CutLoop] = field(default_factory=list)
    is_observed: bool = False
    shared_accesses: list[Access] = field(default_factory=list)  # not to a trip's own allocations

    @property
    def is_counted(self) -> bool:
        """If so it ends, whatever its body does."""
        return bool(self.form.bounds)

    @property
    def goes_back(self) -> Term:
        return any_of(visit.guard for visit in self.repeats)


def enter(
    run: Run, form: LoopForm, guard: Term, values: Sequence[Value], context: Sequence[Value]
) -> tuple[CutLoop, list[Value]]:
    """Start the arbitrary trip. Gives the values to run it on."""
    loops, cuts, parts = run.outcome.cut_loops, run.settings.cuts, parts_of(run)
    assert cuts
    kinds = [lowered_spelling(run.layout, type) for type in form.types] + [p.kind for p in parts]
    slots = {Slot(_is_source(run), len(loops), n): kind for n, kind in enumerate(kinds)}
    entry = _visit(run, guard, list(slots), values, parts)
    loop = CutLoop(
        form, slots, parts, entry, Progress.of(run), [*context, *values], run.poison_may_be_undef
    )
    carried = list(values)
    for number, slot in enumerate(slots):
        name, is_value = f"{HEAD}{cuts.leaders.get(slot, slot)}", number < len(values)
        if slot in cuts.unchanged or (is_value and not _holds_numbers(values[number])):
            loop.unchanged.add(slot)
        elif is_value:
            carried[number] = _arbitrary(run, form.types[number], Name(name))
        else:
            forget(run, parts[number - len(values)], guard, name)
    loop.head = _visit(run, guard, list(slots), carried, parts).state
    loops.append(loop)
    return loop, carried


def repeat(run: Run, loop: CutLoop, guard: Term, values: Sequence[Value]) -> None:
    """Take a back edge. What follows it is another trip, so the run stops."""
    outcome, memory, before = run.outcome, run.state(Memory), loop.before
    own = memory.allocations[before.allocations :]
    frees_shared = any(free.buffer not in own for free in memory.frees[before.frees :])
    if frees_shared or run.poison_may_be_undef is not loop.may_be_undef:
        raise NoInduction  # no slot tells the next trip of it
    for value, head in zip(values, loop.head.values(), strict=False):
        if isinstance(value, MemRef) and isinstance(head, MemRef) and value.views != head.views:
            raise NoInduction  # refinement overlooks parts of a descriptor that ops can read
    loop.inner = outcome.cut_loops[outcome.cut_loops.index(loop) + 1 :]
    loop.is_observed = Progress.of(run).observations > before.observations
    accesses = memory.accesses[before.accesses :]
    loop.shared_accesses = [a for a in accesses if a.where and a.where.buffer not in own]
    loop.repeats.append(_visit(run, guard, list(loop.kinds), values, loop.parts))
    outcome.stopped |= guard


def terms_of(value: Carried) -> tuple[Term, ...]:
    """Those that an invariant may state facts about."""
    return (value.bits, value.poison) if isinstance(value, Int | Float) else ()


def _is_source(run: Run) -> bool:
    return run.polarity is Polarity.UNDER  # loops are cut open only for a proof


def _visit(
    run: Run, guard: Term, slots: Sequence[Slot], values: Sequence[Value], parts: Sequence[Part]
) -> Visit:
    if run.polarity is Polarity.OVER and any(map(may_fuse, values)):
        raise NoInduction  # an arbitrary float is fused with nothing, so behaviours would be lost
    outcome = run.outcome
    carried: list[Carried] = [*values, *contents_of(run, parts)]
    state = dict(zip(slots, carried, strict=True))
    return Visit(guard & ~outcome.stopped, state, (outcome.event_counts.get(0, NO_EVENTS),))


def _holds_numbers(value: Value) -> bool:
    """An input of such a type can be any value. One of another, as a memref, cannot."""
    if isinstance(value, Aggregate):
        return all(map(_holds_numbers, value.fields))
    return type(value) in (Int, Float, Shaped, Tensor)


def may_fuse(value: Value) -> bool:
    if isinstance(value, Tensor):
        value = value[value.witness(value.sizes)]
    scalars = scalars_of(value) if _holds_numbers(value) else ()
    return any(isinstance(x, Float) and (x.factors or x.unrounded) for x in scalars)


def _arbitrary(run: Run, type: Type, name: Name) -> Value:
    value = run.inputs.arbitrary(type, name)
    is_dynamic = isinstance(type, ShapedType) and (type.shape is None or None in type.shape)
    whole = run.inputs.free(name.part("shapeless"), BOOL, Role.POISON) if is_dynamic else FALSE
    return value.poisoned(whole)
