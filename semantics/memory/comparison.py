"""Where the target's memory fails to refine the source's.

The two start alike, so they can differ only where one of them has written.
"""

from collections.abc import Iterator
from dataclasses import replace

from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.memory.buffers import Buffer, Place, same_number
from semantics.memory.contents import Snapshot, pieces, seen_from_outside
from semantics.memory.footprint import slots_of
from semantics.memory.parts import Forget
from semantics.memory.views import View
from semantics.memory.writes import Copy, Free, Havoc, Store
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term
from semantics.values import Scalar

MAX_LISTED = 64  # a longer copy is compared at one arbitrary element
MAX_LISTED_IN_REPLAY = 1_024


@record
class Comparison:
    """Where the condition holds, the target's scalar must refine the source's."""

    when: Term
    place: Place  # in the target
    source: Scalar
    target: Scalar
    at_witness: bool  # the place stands for many, so the source's choices must not depend on it
    memories: tuple[Snapshot, Snapshot]


def comparisons(source: Snapshot, target: Snapshot) -> Iterator[Comparison]:
    """Of all memory that is visible outside, and that the source has not freed."""
    if (source.writes, source.escapes) == (target.writes, target.escapes):
        return
    both = source, target
    probes: dict[tuple[Place, Place, bool], Term] = {}
    for side in (source, target):
        for guard, place, at_witness in _written_places(side):
            for when, old, new in _counterparts(place.buffer, side, source, target):
                key = replace(place, buffer=old), replace(place, buffer=new), at_witness
                probes[key] = probes.get(key, FALSE) | (guard & when)
    for (old_place, new_place, at_witness), when in probes.items():
        when &= ~source.is_dead(old_place.buffer) & ~target.is_dead(new_place.buffer)
        if old_place.buffer.size is not new_place.buffer.size:
            when &= old_place.address.ult(old_place.buffer.size)
        if when is FALSE:
            continue
        mine, theirs = source.read(old_place), target.read(new_place)
        yield Comparison(when, new_place, mine, theirs, at_witness, both)
        # One poison byte makes the whole scalar poison, yet its other bytes can be read apart.
        step = min(source.finest_write, target.finest_write)
        if step < old_place.size and mine.poison is not FALSE:
            for a, b in zip(pieces(old_place, step), pieces(new_place, step), strict=True):
                yield Comparison(
                    when & mine.poison, b, source.read(a), target.read(b), at_witness, both
                )


def freed_too_soon(source: Snapshot, target: Snapshot) -> Iterator[tuple[Term, Free]]:
    """The buffers that code outside may still use, and that only the target has freed."""
    for free in target.frees:
        for when, old, _ in _counterparts(free.buffer, target, source, target):
            is_needed = source.is_lent(old) if old.is_local else TRUE
            yield free.when & when & is_needed & ~source.is_dead(old), free


def _counterparts(
    buffer: Buffer, side: Snapshot, source: Snapshot, target: Snapshot
) -> Iterator[tuple[Term, Buffer, Buffer]]:
    """When one side's buffer is visible, with the source's and the target's that it then is."""
    if not buffer.is_local:
        yield TRUE, buffer, buffer
    elif own := side.escapes.get(buffer):
        for other, escape in (target if side is source else source).escapes.items():
            when = own.when & escape.when & same_number(own.number, escape.number)
            if when is not FALSE:
                yield (when, buffer, other) if side is source else (when, other, buffer)


def _written_places(memory: Snapshot) -> Iterator[tuple[Term, Place, bool]]:
    """But for those that a later havoc has surely overwritten, on both sides alike."""
    havoc: Havoc | None = None
    for write in reversed(memory.writes):
        if isinstance(write, Havoc):
            havoc = havoc or (write if write.guard is TRUE else None)
            if havoc and not memory.escapes and not memory.inputs.settings.cuts:
                return  # it has overwritten all that is visible
            continue
        if isinstance(write, Forget):
            probe = write.part.probe
            yield write.guard & write.part.holds(probe.buffer, memory.are_same), probe, True
            continue
        buffer = write.place.buffer if isinstance(write, Store) else write.target.buffer
        outside = havoc and seen_from_outside(buffer, havoc.escapes)
        if (outside and outside.when is TRUE) or (buffer.is_local and buffer not in memory.escapes):
            continue
        if isinstance(write, Copy):
            for when, place, at_witness in _places_in(memory.inputs, write.target):
                yield write.guard & when, place, at_witness
        else:
            yield write.guard, write.place, False


def _places_in(inputs: Inputs, view: View) -> Iterator[tuple[Term, Place, bool]]:
    sizes, slots = view.sizes, slots_of(view.strided.cell.element)[0]
    limit = MAX_LISTED_IN_REPLAY if inputs.are_concrete else MAX_LISTED
    if (listed := view.strided.listed(limit)) is not None:
        for indices in listed:
            yield from ((TRUE, view.place(indices, slot), False) for slot in slots)
        return
    witness = [
        inputs.free(Name(f"compared index {axis}"), size.width, Role.SIZE)
        for axis, size in enumerate(sizes)
    ]
    yield from ((view.strided.holds(witness), view.place(witness, slot), True) for slot in slots)
