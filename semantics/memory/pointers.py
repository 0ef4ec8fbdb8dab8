"""Pointers into a function's own variables, as `llvm.alloca` and `spirv.Variable` make them.

Such a variable starts as undef, not poison. So beside its bytes it has a shadow, in which the bits
that have been written are set.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import gcd

from semantics.concrete import Element, KnownText, Poison
from semantics.errors import Unsupported
from semantics.execution.layout import Layout
from semantics.execution.run import Run
from semantics.ir.types import AggregateType, IntType, ShapedType, Type
from semantics.memory.access import cell_of, is_aligned
from semantics.memory.arithmetic import plus, signed
from semantics.memory.buffers import Buffer, Place, Storage
from semantics.memory.footprint import slots_of
from semantics.memory.state import Access, Memory
from semantics.memory.writes import Store
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term, constant, ite
from semantics.values import Evaluate, Int, Mismatch, Scalar, Value, scalars_of, where

POINTER_BITS = 64


@dataclass(frozen=True)
class Packing:
    """Where the parts of a type lie when each is aligned to its size."""

    size: int
    alignment: int
    scalars: tuple[tuple[int, Type], ...]
    members: tuple[tuple[int, Type], ...] = ()


def packing(layout: Layout, type: Type) -> Packing:
    if not isinstance(type, AggregateType):
        cell = cell_of(type, layout.index_width)
        if layout.width_of(cell.scalar) != 8 * cell.scalar_bytes and isinstance(type, ShapedType):
            raise Unsupported("type", f"{type} in memory")  # LLVM packs its bits
        layout.shape_of(type)
        scalars = tuple((slot * cell.scalar_bytes, cell.scalar) for slot in slots_of(type)[0])
        return Packing(
            cell.bytes, cell.bytes, scalars, scalars if isinstance(type, ShapedType) else ()
        )
    if "packed " in type.spelling:
        raise Unsupported("type", f"{type} in memory")
    end, alignment, members, inner = 0, 1, [], list[tuple[int, Type]]()
    for field in type.fields:
        part = packing(layout, field)
        start = end + -end % part.alignment
        members.append((start, field))
        inner += [(start + offset, scalar) for offset, scalar in part.scalars]
        end, alignment = start + part.size, max(alignment, part.alignment)
    return Packing(end + -end % alignment, alignment, tuple(inner), tuple(members))


@record
class Address:
    buffer: Buffer
    shadow: Buffer
    offset: Term


@record
class Pointer(Value):
    """One of several addresses. Unless it is poison, exactly one of their conditions holds."""

    addresses: tuple[tuple[Term, Address], ...]
    poison: Term = FALSE

    def moved(self, distance: Term) -> Pointer:
        moved = ((when, replace(a, offset=plus(a.offset, distance))) for when, a in self.addresses)
        return Pointer(tuple(moved), self.poison)

    def merged(self, condition: Term, other: Pointer) -> Pointer:
        conditions: dict[Address, Term] = {}
        for holds, pointer in ((condition, self), (~condition, other)):
            for when, address in pointer.addresses:
                conditions[address] = conditions.get(address, FALSE) | (holds & when)
        addresses = tuple((when, address) for address, when in conditions.items())
        return Pointer(addresses, ite(condition, self.poison, other.poison))

    def poisoned(self, condition: Term) -> Pointer:
        return Pointer(self.addresses, self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison

    def mismatches(self, target: Pointer, nans_equal: bool) -> Iterator[Mismatch]:
        raise Unsupported("pointer", "that leaves its function")

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        address = next((a for when, a in self.addresses if evaluate(when)), None)
        if address is None or evaluate(self.poison):
            return (Poison(),)
        offset = signed(address.offset.like(evaluate(address.offset)))
        return (KnownText(f"{address.buffer.name} at byte {offset}"),)


def new_variable(run: Run, size: Term, alignment: int) -> Pointer:
    memory, name = run.state(Memory), run.op.results[0].name
    buffer, shadow = (memory.allocate(size, Storage.STACK, name, alignment) for _ in range(2))
    memory.log.constants |= dict.fromkeys((buffer, shadow), (1, (0,)))
    return Pointer(((TRUE, Address(buffer, shadow, constant(0, POINTER_BITS))),))


def load(run: Run, pointer: Pointer, alignment: int, undef: Callable[[], Value]) -> Value:
    """A value of the op's result type. Its bits that were never written are those of `undef()`."""
    memory, type = run.state(Memory), run.result_type
    contents, rows = memory.snapshot(run), []
    for when, places in _reached(run, pointer, type, alignment):
        memory.accesses += [
            Access(when & ~run.outcome.stopped, place, False, run.op) for place, _ in places
        ]
        rows.append((when, [(contents.read(p), contents.read(shadow)) for p, shadow in places]))
    if not rows:
        return run.inputs.zero(type)
    pairs = rows[0][1]
    for when, others in rows[1:]:
        pairs = [
            (where(when, a, c), where(when, b, d))
            for (a, b), (c, d) in zip(others, pairs, strict=True)
        ]
    scalars = [scalar for scalar, _ in pairs]
    if any(written.bits.eq(-1) is not TRUE for _, written in pairs):
        triples = zip(pairs, scalars_of(undef()), strict=True)
        scalars = [
            _completed(run, scalar, written.bits, rest) for (scalar, written), rest in triples
        ]
    pending = iter(scalars)
    return run.layout.build(type, lambda type, name: next(pending))


def _completed(run: Run, scalar: Scalar, written: Term, undef: Scalar) -> Scalar:
    if written.eq(0) is TRUE:
        return undef
    bits = scalar.bits | (undef.bits & ~written)
    format = getattr(scalar, "format", IntType(bits.width))
    mixed = run.layout.scalar(format, bits, scalar.poison | undef.poison)
    return where(written.eq(-1), scalar, mixed)


def store(run: Run, pointer: Pointer, value: Value, type: Type, alignment: int) -> None:
    memory = run.state(Memory)
    for when, places in _reached(run, pointer, type, alignment):
        for (place, shadow), scalar in zip(places, scalars_of(value), strict=True):
            memory.accesses.append(Access(when & ~run.outcome.stopped, place, True, run.op))
            memory.log.add(Store(when, place, scalar))
            memory.log.add(Store(when, shadow, Int.of(-1, scalar.bits.width)))


def _reached(
    run: Run, pointer: Pointer, type: Type, alignment: int
) -> list[tuple[Term, list[tuple[Place, Place]]]]:
    """For each address: when the op uses it, and where each scalar and its shadow lie."""
    parts, contents = packing(run.layout, type), run.state(Memory).snapshot(run)
    sized = [(at, t, cell_of(t, run.layout.index_width).bytes) for at, t in parts.scalars]
    end = max((at + size for at, _, size in sized), default=0)
    run.undefined_if(pointer.poison, "the pointer is poison")
    found = []
    for when, address in pointer.addresses:
        buffer, offset = address.buffer, address.offset
        is_inside = buffer.size.uge(end) & offset.ule(plus(buffer.size, -end))
        run.undefined_if(when & contents.is_dead(buffer), "the variable's function has returned")
        run.undefined_if(when & ~is_inside, "the access is out of bounds")
        if alignment > 1:
            fits = is_aligned(run, buffer, offset, alignment)
            run.undefined_if(when & ~fits, f"the address is not a multiple of {alignment}")
        known = offset.payload if offset.is_constant else gcd(alignment, buffer.alignment)
        places = []
        for at, scalar, size in sized:
            place = Place(buffer, plus(offset, at), scalar, size, gcd(size, known, at))
            bits = IntType(run.layout.width_of(scalar))
            places.append((place, replace(place, buffer=address.shadow, type=bits)))
        if (when := when & run.guard) is not FALSE:
            found.append((when, places))
    return found
