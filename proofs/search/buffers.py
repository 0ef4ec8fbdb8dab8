"""The memory in a counterexample: its buffers, who shares them, and the scalars that matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from proofs.counterexample import MemoryCell, ShownBuffer
from proofs.kernel.refinement import Query
from semantics.concrete import Element
from semantics.ir import Op, Variable
from semantics.memory.arithmetic import signed
from semantics.memory.buffers import Buffer, Place, Storage
from semantics.memory.comparison import Comparison
from semantics.memory.contents import Snapshot
from semantics.memory.inverse import indices_of
from semantics.memory.memref import MemRef
from semantics.memory.outside import OutsideViews
from semantics.memory.state import Access
from semantics.memory.views import View
from semantics.terms import TRUE, Term
from semantics.values import Evaluate

MOST_CELLS = 24  # of each buffer
_MOST_OF_A_COPY = 8


@dataclass(frozen=True)
class MemoryPicture:
    """It is drawn from a replay. `evaluate` settles the source's choices."""

    query: Query
    arguments: Sequence[Variable]
    evaluate: Evaluate
    wrong: Comparison | None  # where the memories differ, if they do

    def buffers(self) -> tuple[ShownBuffer, ...]:
        """Those from outside that either side touches. Allocations show in the trace."""
        source, target = self.query.execution.source, self.query.execution.target
        places = [self.wrong.place] if self.wrong else []
        places += (p for access in (*source.accesses, *target.accesses) for p in self._of(access))
        by_buffer: dict[int, dict[tuple[int, int], Place]] = {}
        for place in map(self._settled, places):
            if not place.buffer.is_local and place.buffer.storage is not Storage.CONSTANT:
                cells = by_buffer.setdefault(place.buffer.number.payload, {})
                cells.setdefault((place.address.payload, place.size), place)
        return tuple(self._buffer(list(cells.values())) for cells in by_buffer.values())

    def difference_name(self) -> str:
        """`%a[2]`, or else the buffer and the byte."""
        assert self.wrong
        place = self._settled(self.wrong.place)
        return next(self._names(place), f"{place.buffer.name} at byte {place.address.payload}")

    def last_writer(self) -> Op | None:
        """The target's op that wrote the wrong scalar, if any did."""
        assert self.wrong
        memory, wrong = self.wrong.memories[1], self._settled(self.wrong.place)
        for access in reversed(self.query.execution.target.accesses[: memory.accesses_before]):
            if access.writes and self.evaluate(access.guard):
                where = access.where
                if where is None:
                    return None
                if isinstance(where, Place) and self.evaluate(memory.overlap(where, wrong)):
                    return access.op
                if isinstance(where, View) and self._indices(where, wrong) is not None:
                    return access.op
        return None

    def _of(self, access: Access) -> Iterator[Place]:
        where = access.where
        if isinstance(where, Place) and self.evaluate(access.guard):
            yield where
        elif isinstance(where, View) and self.evaluate(access.guard):
            counts = (min(self.evaluate(size), _MOST_OF_A_COPY) for size in where.sizes)
            for indices in islice(product(*map(range, counts)), _MOST_OF_A_COPY):
                yield where.place([where.strided.base.like(index) for index in indices])

    def _constant(self, term: Term) -> Term:
        return term.like(self.evaluate(term))

    def _settled(self, place: Place) -> Place:
        buffer = place.buffer
        if not buffer.is_local:
            buffer = replace(buffer, number=self._constant(buffer.number))
        return replace(place, buffer=buffer, address=self._constant(place.address), root=None)

    def _buffer(self, places: list[Place]) -> ShownBuffer:
        buffer = places[0].buffer
        sharing = dict.fromkeys(name for name, _ in self._views_of(buffer))
        kept = sorted(places[:MOST_CELLS], key=lambda place: place.address.payload)
        size = self.evaluate(buffer.size)
        has_end = self.query.execution.inputs.description(OutsideViews).ends_matter
        return ShownBuffer(
            tuple(sharing) or (buffer.name,),
            tuple(map(self._cell, kept)),
            len(places) - len(kept),
            size if has_end and size + 1 < 1 << (buffer.size.width - 1) else None,
        )

    def _cell(self, place: Place) -> MemoryCell:
        def held(memory: Snapshot) -> Element:
            return memory.read(place).known(self.evaluate)[0]

        assert self.query.execution.source.memory
        initial = held(replace(self.query.execution.source.memory, length=0))
        cell = MemoryCell(
            signed(place.address), str(place.type), tuple(self._names(place)), initial
        )
        if not self.wrong:
            return cell
        source, target = map(held, self.wrong.memories)
        differs = self.evaluate(self.wrong.memories[1].overlap(place, self.wrong.place))
        return replace(cell, source=source, target=target, differs=bool(differs))

    def _views_of(self, buffer: Buffer) -> Iterator[tuple[str, View]]:
        """The arguments and globals that lie in the buffer, each with its name."""
        execution = self.query.execution
        named = [
            (variable.name, view)
            for variable, lanes in zip(self.arguments, execution.arguments, strict=False)
            for value, is_active in zip(lanes, execution.mask, strict=True)
            if isinstance(value, MemRef) and is_active is TRUE and value.poison is not TRUE
            for _, view in value.views
        ]
        outside = execution.inputs.description(OutsideViews).views
        named += ((v.buffer.name, v) for v in outside if v.buffer.storage is Storage.GLOBAL)
        return (item for item in dict.fromkeys(named) if item[1].buffer.number is buffer.number)

    def _names(self, place: Place) -> Iterator[str]:
        found = ((name, self._indices(view, place)) for name, view in self._views_of(place.buffer))
        yield from dict.fromkeys(
            f"{name}{indices}" for name, indices in found if indices is not None
        )

    def _indices(self, view: View, place: Place) -> list[int] | None:
        if self.evaluate(view.buffer.number) != self.evaluate(place.buffer.number):
            return None
        is_inside, indices, _ = indices_of(view.strided, place.address)
        return [self.evaluate(index) for index in indices] if self.evaluate(is_inside) else None
