"""Following the branches of a region with several blocks, until the lanes rejoin or leave it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from semantics.execution import cuts
from semantics.execution.edges import Edge, Leave, blend
from semantics.ir import Region
from semantics.ir.graph import FlowGraph
from semantics.terms import any_of
from semantics.values import Lanes, Mask

if TYPE_CHECKING:
    from semantics.execution.frame import Frame


@dataclass(frozen=True)
class _Path:
    """Some lanes at the start of a block."""

    block: int
    mask: Mask
    defined: dict[int, Lanes]
    trips: dict[int, int]  # back edges taken, by loop header
    heads: dict[int, Mask | cuts.CutLoop]  # by header: the lanes that began this trip, or the cut


class Branching:
    def __init__(self, frame: Frame, region: Region) -> None:
        self._frame = frame
        self._graph = FlowGraph(region)
        self._exits: list[Edge] = []

    def run(self, mask: Mask) -> list[Edge]:
        """Gives the edges by which the lanes leave the region."""
        self._follow(_Path(0, mask, self._frame.defined, {}, {}), None)
        return self._exits

    def _follow(self, start: _Path, stop: int | None) -> list[_Path]:
        """Run from `start` until the block `stop`. Gives the paths that get there."""
        outer = self._frame.run.iteration
        pending, arrived = [start], []
        while pending:
            path = pending.pop()
            if path.block == stop:
                arrived.append(path)
                continue
            returned = len(self._frame.returns)
            arms = self._step(path, outer)
            join = self._graph.joins.get(path.block)
            if len(arms) < 2 or join is None or join == stop:
                pending += reversed(arms)
            elif ends := [end for arm in arms for end in self._follow(arm, join)]:
                mask = self._frame.not_returned(path.mask, returned)
                # Counting from the path with the fewest trips cuts off no run within the bound.
                least = min(
                    ends, key=lambda end: [end.trips.get(h, 0) for h in self._graph.loops[join]]
                )
                pending.append(_Path(join, mask, _rejoined(ends), least.trips, least.heads))
        return arrived

    def _step(self, path: _Path, outer: tuple[int, ...]) -> list[_Path]:
        """Run one block. Gives a path for each block that lanes go on to."""
        run = self._frame.run
        self._frame.defined = path.defined
        run.iteration = (
            *outer,
            *(path.trips.get(head, 0) for head in self._graph.loops[path.block]),
        )
        heads = path.heads
        if path.block in self._graph.loops[path.block]:
            heads = heads | {path.block: self._begin_trip(path)}
        edges = self._frame.run_block(self._graph.region[path.block], path.mask)
        self._exits += [edge for edge in edges if edge.to is Leave.REGION]
        targets = dict.fromkeys(edge.to for edge in edges if isinstance(edge.to, int))
        self._frame.diverge(*(edge.mask for edge in edges))
        arms = []
        for target in targets:
            taken = [edge for edge in edges if edge.to == target]
            mask = tuple(map(any_of, zip(*(edge.mask for edge in taken), strict=True)))
            if len(taken) == len(edges) > 1:  # all arms go to one block, so no lane is lost
                mask = run.mask
            goes_back = (path.block, target) in self._graph.back_edges
            trips = path.trips | {target: path.trips.get(target, 0) + 1 if goes_back else 0}
            if goes_back and isinstance(head := heads[target], cuts.CutLoop):
                self._frame.repeat_loop(head, mask, self._frame.joined(taken, ()))
                continue
            if goes_back and not self._frame.follows_trip(trips[target] - 1, mask == heads[target]):
                self._frame.cut_off(mask)
                continue
            self._frame.defined = dict(path.defined) if len(targets) > 1 else path.defined
            run.iteration = (*outer, *(trips.get(head, 0) for head in self._graph.loops[target]))
            self._frame.bind(
                self._graph.region[target].arguments, self._frame.joined(taken, ()), mask
            )
            trips = {head: count for head, count in trips.items() if count}
            arms.append(_Path(target, mask, self._frame.defined, trips, heads))
        run.iteration = outer
        return arms

    def _begin_trip(self, path: _Path) -> Mask | cuts.CutLoop:
        if not self._frame.run.settings.cuts:
            return path.mask
        header = self._graph.region[path.block]
        blocks = [
            self._graph.region[n] for n, heads in self._graph.loops.items() if path.block in heads
        ]
        form = cuts.LoopForm([argument.type for argument in header.arguments], blocks)
        values = [self._frame.defined[argument.id] for argument in header.arguments]
        loop, values = self._frame.enter_loop(path.mask, values, form)
        self._frame.bind(header.arguments, values, path.mask)
        return loop


def _rejoined(paths: Sequence[_Path]) -> dict[int, Lanes]:
    """The values that all the paths define, each lane taking those of its own path."""
    defined = paths[-1].defined
    for path in reversed(paths[:-1]):
        mine = path.defined
        defined = {
            key: blend(path.mask, mine[key], lanes) for key, lanes in defined.items() if key in mine
        }
    return defined
